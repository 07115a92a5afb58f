"""OpenLineage and Prometheus."""

WORDING = {
    "lineage.missing_extra": "OpenLineage is configured, but the extra lastro[lineage] is not installed. "
    "In a clone of lastro, run: pip install '.[lineage]'",
    "lineage.bad_settings": "No lineage was sent: the OpenLineage client refused its settings ({error}).",
    "lineage.no_transport": "No lineage was sent: the OpenLineage settings could not be read, or name no transport.",
    "lineage.bad_timeout": "No lineage was sent: {variable:q} must be a number of seconds above 0, not {value:q}.",
    "lineage.bad_parent": "Lineage was sent with no parent run: {variable:q} does not give a namespace, a job and a "
    "run's UUID.",
    "lineage.no_datasets": "Lineage was sent without its datasets: {cause}",
    "lineage.not_delivered": "OpenLineage did not get {lost:n} of {events:event|events}: {cause}",
    "lineage.no_answer": "the server was down or too slow, and the wait of {seconds} s ran out.",
    "lineage.refused": "the server answered HTTP {status}.",
    "lineage.unreachable": "the server could not be reached, or kept failing ({error}).",
    "lineage.broken": "The data breaks the contract.",
    "lineage.could_not": "lastro could not do all of the job.",
    "lineage.stopped_by": "lastro was stopped by an error ({error}).",
    "metrics.not_written": "The metrics were not written to {path:q}: {cause}",
}
