"""Measures lastro beside its peers, checks every answer, and says which of its speed targets are met.

    python dev.py python benchmarks/compare.py ../shared/bench [--only test run] [--rows 10000000] [--data FOLDER]

Tables go to stdout, as Markdown, and progress to stderr. A time is the median for the whole process, and memory is the
highest peak of the process with its children. It exits with 1 if a tool gave a wrong answer, or none.
"""

import argparse
import os
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import tools
from harness.report import print_section, print_targets
from harness.sections import CHECKERS, CLEANERS, SECTIONS
from harness.setting import Setting

TARGET_ROWS = 10_000_000
PEERS_OF = {"test": CHECKERS, "run": CLEANERS, "start": ("soda",)}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("bench", type=Path, help="the folder with make_orders.py and its contracts")
    add("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="the sections to run")
    add("--peers", nargs="*", choices=tools.BY_NAME, default=list(tools.BY_NAME), help="name none for lastro alone")
    add("--rows", type=int, default=TARGET_ROWS, help="`scale` takes half and five times this, `wide` a hundredth")
    add("--repeats", type=int, default=3, help="`start` makes three times as many, the two slowest peers one")
    add("--data", type=Path, metavar="FOLDER", help="keep the generated files here, and use those that it has")
    add("--memory-limit", type=float, default=2, metavar="GB", help="for `scale` and `extremes`")
    add("--lastro", type=Path, metavar="PROGRAM", help="measure this one, and not this checkout with no extras")
    options = parser.parse_args()
    if not (options.bench / "make_orders.py").is_file():
        parser.error(f"{options.bench} has no make_orders.py")
    if options.lastro and not options.lastro.is_file():
        parser.error(f"there is no {options.lastro}")
    if options.rows < 100 or options.repeats < 1:
        parser.error("--rows must be at least 100, and --repeats at least 1")
    return options


def compare(options: argparse.Namespace, data: Path) -> bool:
    """Whether every answer was right."""
    peers = [name for name in options.peers if any(name in PEERS_OF.get(each, ()) for each in options.only)]
    print("Installing the tools that are not yet in .tools/", file=sys.stderr)
    lastro = (options.lastro or tools.installed("lastro") / "lastro").absolute()
    named = [str(lastro) if options.lastro else tools.versions("lastro"), *map(tools.versions, peers)]
    print(f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}: {'; '.join(named)}.")
    setting = Setting(options.bench.resolve(), data, options.rows, options.repeats, peers, lastro, options.memory_limit)
    sections = []
    for name in options.only:
        for section in SECTIONS[name](setting):
            print_section(section)
            sections.append(section)
    print_targets([target for section in sections for target in section.targets])
    if options.rows != TARGET_ROWS:
        print(f"\nThe targets are set for {TARGET_ROWS:,} rows, and this was {options.rows:,}.")
    return not any(result.refusal for section in sections for result in section.results.values())


def main() -> int:
    options = parse_options()
    with TemporaryDirectory() as scratch:
        data = (options.data or Path(scratch)).resolve()
        data.mkdir(parents=True, exist_ok=True)
        return 0 if compare(options, data) else 1


if __name__ == "__main__":
    sys.exit(main())
