"""The result of `test` as one page that needs no script, font or network."""

import re
from collections.abc import Iterable
from html import escape

from lastro.messages import Message, current_language
from lastro.report import check_parts as parts
from lastro.report.terminal import visible
from lastro.report.words import tally, word
from lastro.results.check import Check, Status, TestResult

_STYLE = """
:root { color-scheme: light dark; --line: #8884; --soft: #8881; --dim: light-dark(#59636e, #9198a1);
  --passed: light-dark(#1a7f37, #3fb950); --warned: light-dark(#9a6700, #d29922);
  --failed: light-dark(#cf222e, #ff7b72); }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin-bottom: 0; } h2, summary { font-size: 1.1rem; font-weight: 600; margin: 2rem 0 .5rem; }
summary { cursor: pointer; } ul { margin: .25rem 0; padding-left: 1.2rem; }
table { border-collapse: collapse; width: 100%; } section, details { overflow-x: auto; }
th, td { text-align: left; vertical-align: top; padding: .5rem .75rem .5rem 0; border-bottom: 1px solid var(--line); }
th, small { color: var(--dim); font-size: .85rem; }
code, pre { font: .88em ui-monospace, monospace; background: var(--soft); padding: .1em .3em; border-radius: 4px;
  white-space: pre-wrap; overflow-wrap: break-word; }
.passed { color: var(--passed); } .warned { color: var(--warned); } .failed, .error { color: var(--failed); }
.skipped { color: var(--dim); }
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render(result: TestResult, *, title: str | None = None) -> str:
    title = _text(title or str(Message("test_report.title", status=word(result.status))))
    body = [
        f'<h1 class="{result.status}">{title}</h1>',
        f"<p>{_sentence(parts.totals(result))}</p>",
        _list(_text(parts.heading(table)) for table in result.tables),
    ]
    if problems := parts.problems(result.checks):
        body.append(f"<section>{_table(problems)}</section>")
    if result.warnings:
        items = (f"{_code(str(each.location))} {_sentence(str(each.message))}" for each in result.warnings)
        body.append(f"<h2>{Message('test_report.warnings')}</h2>{_list(items)}")
    if groups := parts.unrun(result.checks):
        items = (f"{', '.join(_code(check.id) for check in each.checks)}: {_sentence(each.reason)}" for each in groups)
        body.append(f"<h2>{Message('test_report.not_run')}</h2>{_list(items)}")
    if passed := [check for check in result.checks if check.status == "passed"]:
        body.append(f"<details><summary>{tally('passed', len(passed))}</summary>{_table(passed)}</details>")
    body += (f"<pre>{escape(visible(statement, keep_lines=True))}</pre>" for statement in result.sql)
    head = [
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{title}</title><style>{_STYLE}</style>",
    ]
    opening = f'<!doctype html>\n<html lang="{current_language()}">\n<head>'
    return "\n".join([opening, *head, "</head>\n<body>", *body, "</body>\n</html>"])


def _text(text: str) -> str:
    return escape(visible(text))


def _code(text: str) -> str:
    return f"<code>{_text(text)}</code>"


def _sentence(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", _text(text))


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"


def _status(status: Status) -> str:
    return f'<strong class="{status}">{word(status)}</strong>'


def _table(checks: Iterable[Check]) -> str:
    header = "".join(f'<th scope="col">{name}</th>' for name in str(Message("test_report.columns")).split("|"))
    rows = ("".join(f"<td>{cell}</td>" for cell in _cells(check)) for check in checks)
    return "\n".join([f"<table><tr>{header}</tr>", *(f"<tr>{row}</tr>" for row in rows), "</table>"])


def _cells(check: Check) -> list[str]:
    shown = [f"{_code(parts.sample_value(s))} <small>{_text(parts.sample_place(s))}</small>" for s in check.samples]
    samples = f"<small>{parts.sample_count(check)}</small>{_list(shown)}" if shown else ""
    place = f"<small>{_text(str(check.location))}</small>"
    return [_status(check.status), _code(check.id), _sentence(check.message), samples, place]
