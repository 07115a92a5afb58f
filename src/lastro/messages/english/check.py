"""The verdicts of `test`."""

WORDING = {
    "check.could_not_run": "{rule:q} could not run. {cause}",
    "check.not_run": "{rule:q} was not run. {reason}",
    "check.plain": "{fact}.",
    "check.within": "{fact}, as the contract allows ({limits}).",
    "check.beyond": "{fact}, but that number must be {limits}.",
    "check.on_an_end": (
        "{fact}, and that number must be {limits}. It lies exactly on an end, which the standard leaves out of the "
        "range and other tools take in. Use `mustBeGreaterOrEqualTo` or its kin to say which you mean."
    ),
    "check.no_row_fails": "{demand}. This fails in none of {rows:row|rows}",
    "check.rows_fail": "{demand}. This fails in {failed:n} of {rows:row|rows} ({share}%)",
    "check.rows_repeat": "{demand}. An earlier value comes again in {failed:n} of {rows:row|rows} ({share}%)",
    "check.row_count": "{table:q} has {rows:row|rows}",
    "check.sql_named": "{rule:q}",
    "check.sql_described": "{rule:q} ({description})",
    "check.sql_gave": "The query of {rule} gave {value}",
    "check.sql_no_value": "The query of {rule} gave no number: no row, a null or NaN.",
    "check.sql_not_single": "Its query must give one row with one column, such as `SELECT COUNT(*) ...`.",
    "check.sql_not_number": "Its query must give a number or a boolean.",
    "check.newest": "newest",
    "check.oldest": "oldest",
    "check.age": "The {which} {column:q} is {age} old, and the {property} allows {limit}.",
    "check.age_ahead": "The {which} {column:q} lies {age} in the future.",
    "check.no_age": "{column:q} has no value from which to tell the {property}.",
    "check.no_moment": "{column:q} holds {value:q}, which has no age.",
    "span.days": "{count:day|days}",
    "span.hours": "{count:hour|hours}",
    "span.minutes": "{count:minute|minutes}",
    "span.seconds": "{count:second|seconds}",
}
