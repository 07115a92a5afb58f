"""The Airflow operators."""

WORDING = {
    "airflow.missing_extra": "The operators need Airflow 3, which comes with the extra lastro[airflow]. "
    "In a clone of lastro, run: pip install '.[airflow]'",
    "airflow.no_connection": "Airflow has no connection {connection:q}.",
    "airflow.unknown_kind": "The connection {connection:q} is of type {kind:q}, and lastro reads only {known:q}.",
    "airflow.same_kind": "The connection {connection:q} is a second one of its kind, and a task takes one of each.",
    "airflow.unsupported": "lastro cannot sign in with the {setting:q} that the connection {connection:q} has.",
    "airflow.no_host": "The connection {connection:q} has no host.",
    "airflow.unknown_option": "`options` cannot take {name:q}.{hint}",
    "airflow.empty_path": "A path is empty. Check the template that makes it.",
    "airflow.bad_time": "`now` must be a time such as 2026-01-31T09:00:00-03:00, not {value:q}.",
    "airflow.nothing_ran": "No check was run.",
    "airflow.broken": "The contract is broken: {causes}",
}
