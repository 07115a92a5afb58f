"""One tenant's report in each of its formats."""

from dataclasses import replace
from datetime import datetime

from lastro.report import check_html, monitor_text
from lastro.report.json_text import json_text
from lastro.results.monitor import TenantResult


def by_suffix(tenant: TenantResult, task_id: str, at: datetime) -> dict[str, str]:
    """The text comes last, so that whoever finds it finds the others too."""
    facts = {
        "task_id": task_id,
        "at": at,
        "tables": [vars(table) for table in tenant.combined.tables],
        "checks": [check.to_dict() | {"suite": suite.name} for suite in tenant.suites for check in suite.result.checks],
        "dbt_output": tenant.dbt_output,
    }
    # The page shows `sql` as preformatted text at its end, which is what dbt's output needs.
    page = replace(tenant.combined, sql=(monitor_text.plain_output(tenant),) if tenant.dbt_output else ())
    return {
        "json": json_text(tenant.to_dict() | facts),
        "html": check_html.render(page, title=monitor_text.heading(tenant, task_id, at)),
        "txt": monitor_text.report(tenant, task_id, at),
    }
