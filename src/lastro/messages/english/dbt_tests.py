"""Running a dbt project's tests."""

WORDING = {
    "dbt_tests.bad_manifest": "dbt wrote a manifest that lastro cannot read. It needs dbt 1.7 or later.",
    "dbt_tests.bad_program": "`LASTRO_DBT_EXECUTABLE` names {path}, which is no program.",
    "dbt_tests.deps_failed": "`dbt deps` could not install the packages: {cause}.",
    "dbt_tests.folder_outside": "A dbt project's folders must be plain paths inside it, and `{path}` is not.",
    "dbt_tests.found": "The test found {failures:failure|failures}.",
    "dbt_tests.found_beyond": "The test found {failures:failure|failures}, which is {condition}.",
    "dbt_tests.no_program": "dbt is not installed. It comes with the extra lastro[dbt]. "
    "In a clone of lastro, run: pip install '.[dbt]'",
    "dbt_tests.no_project": "There is no dbt project at {path}.",
    "dbt_tests.no_result": "dbt gave no result for this test. Its output is in the report.",
    "dbt_tests.no_tests": "The dbt project at {path} has no enabled test, so nothing was tested.",
    "dbt_tests.not_a_number": "The server's `{key}` must be a whole number above 0, not `{value}`.",
    "dbt_tests.not_run": "dbt could not run the test: {cause}.",
    "dbt_tests.not_selected": "The project's default selector leaves this test out.",
    "dbt_tests.out_of_time": "The dbt tests were stopped after {seconds} s.",
    "dbt_tests.parse_failed": "dbt could not read the project, so none of its tests ran: {cause}.",
    "dbt_tests.passed": "The test passed.",
    "dbt_tests.stopped": "Not run, because of the error in `dbt`.",
    "dbt_tests.stray": "{test:q} did not run: the project has no model or source {missing:q}.",
    "dbt_tests.unit_differs": "The model does not give the rows that the unit test expects.",
    "dbt_tests.unknown_server": "dbt tests run on a server of type duckdb, postgres or bigquery, not `{type}`.",
}
