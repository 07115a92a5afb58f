"""`lastro monitor`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lastro.cli.options import PATH, format_option, lake_option, metrics_option, moment
from lastro.cli.output import ERROR_KEYS, print_json, warn
from lastro.messages import Message
from lastro.report.terminal import visible

if TYPE_CHECKING:
    from lastro.results.monitor import TenantResult


@click.command("monitor")
@click.option(
    "--config", type=PATH, envvar="LASTRO_CONFIG", default="lastro.yaml", show_default=True, show_envvar=True,
    metavar="PATH", help="The settings file, or a project's folder, which the environment then configures.",
)  # fmt: skip
@click.option("--tenant", "tenants", multiple=True, metavar="NAME", help="Check only this tenant. Repeat it for more.")
@click.option(
    "--task-id", envvar="LASTRO_TASK_ID", show_envvar=True, metavar="ID", help="Goes in each report's name."
)  # fmt: skip
@click.option("--now", callback=moment, metavar="ISO_TIME", help="The time of the pass, for ages and retention.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Tenants to check at once.  [default: 4]")
@click.option(
    "--timeout", type=click.FloatRange(0), metavar="SECONDS",
    help="Each tenant's time limit; 0 is none.  [default: 3600]",
)  # fmt: skip
@click.option("--budget", metavar="SIZE", help="The most that BigQuery may bill for the whole pass, as in 500GB.")
@click.option("--dry-run", is_flag=True, help="Estimate what BigQuery would bill. Reads no row, and reports to nobody.")
@metrics_option
@lake_option
@format_option()
@click.pass_context
def command(ctx: click.Context, /, config: Path, output_format: str, **options: Any) -> None:
    """Check every tenant once, keep the reports, and tell the chat."""
    from lastro.monitoring import monitor
    from lastro.report import monitor_text
    from lastro.report.bill import bill_sentences, budget_sentences

    def log(tenant: "TenantResult") -> None:
        for line in monitor_text.log_lines(tenant):
            click.echo(line, err=output_format == "json")
        for name in tenant.deleted:
            click.echo(visible(str(Message("monitor.deleted", name=name))), err=True)
        for warning in tenant.warnings:
            warn(Message("monitor.about_tenant", tenant=tenant.name, warning=warning))

    ctx.meta[ERROR_KEYS] = {"tenants": []}
    result = monitor(config, on_tenant=log, **options)
    for warning in result.warnings:
        warn(warning)
    if output_format == "json":
        print_json(result.to_dict())
    else:
        overall = [str(monitor_text.overall(result)), *bill_sentences(result.bill)] if result.tenants[1:] else []
        if sentences := [*overall, *budget_sentences(result.bill, result.budget)]:
            click.echo(" ".join(sentences))
    ctx.exit(result.exit_code)
