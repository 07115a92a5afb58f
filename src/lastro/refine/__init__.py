"""`run`: one outcome for every row, the guards, and publishing."""

from collections.abc import Iterable
from os import PathLike, environ
from pathlib import Path

from lastro.pipeline.reader import load_pipeline
from lastro.refine.folder import run_folder
from lastro.refine.running import Request, run_pipeline
from lastro.refine.session import Options, Progress
from lastro.results.run import RunResult

__all__ = ["run"]


def run(
    pipeline: str | PathLike[str],
    files: str | PathLike[str] | Iterable[str | PathLike[str]] | None = None,
    *,
    lake: str | PathLike[str] | None = None,
    table: str | None = None,
    rebuild: bool = False,
    dry_run: bool = False,
    show_sql: bool = False,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> RunResult:
    """Load new files into Bronze, and publish Silver and the rejects.

    Args:
        pipeline: A pipeline file, a contract, or a folder of pipeline files.
        files: What to load, in place of the pipeline's `source.path`.
        lake: The lake's folder. The default is `$LASTRO_LAKE`, or else `./lake`.
        table: Which table to make, when `pipeline` is a contract with several.
        rebuild: Make Silver again from all of Bronze, even if another pipeline or contract made it.
        dry_run: Report what would happen, and write nothing.
        show_sql: Put the SQL of the stages in the result.
        memory_limit: Bytes for the whole process. Work beyond that spills to disk.
        progress: Called with what is being done and, when known, the share of it that is done.

    Returns:
        The result, also when the run halted: see its `status`.

    Raises:
        LastroError: When the job could not be done, as with a missing file or a mistake in the YAML.
    """
    given = [files] if isinstance(files, str | PathLike) else list(files or ())
    options = Options(Path(lake or environ.get("LASTRO_LAKE") or "lake"), dry_run, memory_limit, progress)
    request = Request(files=tuple(map(Path, given)), rebuild=rebuild, show_sql=show_sql)
    if Path(pipeline).is_dir():
        return run_folder(Path(pipeline), request, options)
    return run_pipeline(load_pipeline(Path(pipeline), table), request, options)
