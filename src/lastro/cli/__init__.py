"""The `lastro` command. Each module in `commands` parses its arguments, calls the library and prints the result."""

import os
import sys
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules
from typing import Any

import click

from lastro.cli import commands
from lastro.cli.output import fail
from lastro.cli.tuning import collect_seldom, ending_at_once
from lastro.messages import LastroError, Message, current_language, language_named, os_error
from lastro.messages.language import VARIABLE
from lastro.report.terminal import visible

_INTERRUPTED = 130


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        if (asked := os.environ.get(VARIABLE, "").strip()) and not language_named(asked):
            click.echo(f"{Message('summary.warning')}: {Message('language.unknown', value=visible(asked))}", err=True)
        if current_language() == "en":
            return super().main(*args, **kwargs)
        from lastro.cli.translation import click_in_portuguese, translated

        with click_in_portuguese():
            return click.Group.main(translated(self), *args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            self.commands = {name: self._load(name) for name in self.list_commands(ctx)}  # for "did you mean"
            return None
        return self._load(cmd_name)

    def _load(self, name: str) -> click.Command:
        command: click.Command = import_module(f"{commands.__name__}.{name}").command
        if current_language() == "en":
            return command
        from lastro.cli.translation import translated

        return translated(command)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LastroError as error:
            fail(error, ctx)
        except click.BadParameter as error:
            from lastro.cli.portuguese import HELP

            if current_language() == "en" or error.message not in HELP:
                raise
            raise click.BadParameter(HELP[error.message], error.ctx, error.param, error.param_hint) from None
        except BrokenPipeError:  # the reader, such as `head`, has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except OSError as error:
            fail(os_error(error), ctx)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="lastro", prog_name="lastro")
def lastro() -> None:
    """Enforce data contracts: no row is lost, no rule is skipped in silence, no value is guessed.

    Exit codes: 0 fine, 1 the data or the change breaks the contract, 2 lastro could not do the job.
    """


def main() -> None:
    collect_seldom()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # a pipe on Windows is not UTF-8 by itself
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    with ending_at_once():
        lastro(prog_name="lastro")
