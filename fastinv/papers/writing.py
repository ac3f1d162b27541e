"""A paper's tables as one Markdown page and as CSV."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

import pandas as pd

from fastinv.results.stages import STAGES

from .cells import AGREES, EXPLAINED, UNEXPLAINED, Cell, Table, shown
from .evidence import LIMITS, Evidence, Ours, Question, outcome
from .trends import likenesses

_READING = (
    "Each configuration has a line for the published figures, one for ours, and one for ours / published. "
    "The letters after a figure say how it was obtained, or why there is none. Cycles are compared "
    "exactly, without loading and unloading; ids such as C1 are those of the errata. Area and frequency "
    "are compared by trend, since they depend on the tool and the device."
)


def frame(paper: str, tables: Iterable[Table]) -> pd.DataFrame:
    """A row for each cell."""
    return pd.DataFrame(
        {
            "paper": paper,
            "table": table.name,
            "row": cell.row,
            "quantity": cell.quantity,
            "published": cell.published,
            "ours": cell.ours.value and round(cell.ours.value, 4),
            "ratio": cell.ratio and round(cell.ratio, 4),
            "how": "; ".join(cell.ours.how),
            "verdict": cell.verdict,
            "note": cell.note,
            "point": str(cell.point or ""),
        }
        for table in tables
        for cell in table.cells
    )


def page(
    title: str, command: str, evidence: Evidence, tables: Sequence[Table], figures: dict[str, str]
) -> str:
    """`figures` maps the name of each picture to its description."""
    tools = (
        "Vivado measured the paper's own part where it knows it." if evidence.vivado else "No Vivado was run."
    )
    parts = [
        f"# {title}",
        "This folder is made by:",
        f"```sh\n{command}\n```",
        _wrapped(f"{_READING} {tools}"),
    ]
    parts += ["## What was run", _coverage(evidence), _verdicts(tables)]
    if rows := [_likeness(*vars(each).values()) for each in likenesses(tables)]:
        head = ["table", "figure", "pairs", "ours / published", "range", "rank correlation"]
        parts += [
            "## Area and frequency, by trend",
            "The ratio is a geometric mean. Pairs with a zero are left out, here and in the figure.",
            _grid(head, rows, 2),
        ]
    parts += [f"![{description}]({name}.png)" for name, description in figures.items()]
    for table in tables:
        parts += [f"## {table.title}", _wrapped(f"{table.caption} ([CSV]({table.name}.csv))"), *_table(table)]
    return "\n\n".join(parts) + "\n"


def _coverage(evidence: Evidence) -> str:
    """How many points reached each stage, and the names of those that a limit stopped."""
    rows, stopped = [], []
    for stage, declared in STAGES.items():
        name = "simulation" if stage == "verify" else declared.work  # of one input, here
        outcomes = {q: _outcome(evidence, q) for q in evidence.questions if q.stage == stage}
        if outcomes:
            kinds = list(outcomes.values())
            counts = [kinds.count(kind) for kind in ("ok", None, *LIMITS)]
            rows.append([name, *map(str, [len(kinds), *counts, len(kinds) - sum(counts)])])
        for question in (question for question, kind in outcomes.items() if kind not in ("ok", None)):
            reason = _text(evidence.rows[question]["reason"])
            stopped.append(f"- `{question.point}`, {name}: {reason}")
    head = ["stage", "points", "done", "not attempted", *LIMITS.values(), "failed"]
    return "\n\n".join(filter(None, [_grid(head, rows, 1), "\n".join(stopped)]))


def _outcome(evidence: Evidence, question: Question) -> str | None:
    row = evidence.rows[question]
    return None if row["status"] == "ok" and row["stage"] != question.stage else outcome(row)


def _verdicts(tables: Iterable[Table]) -> str:
    verdicts = [cell.verdict for table in tables for cell in table.cells if cell.verdict]
    agree, explained, rest = (verdicts.count(each) for each in (AGREES, EXPLAINED, UNEXPLAINED))
    return _wrapped(
        f"Of {len(verdicts)} figures that are compared exactly, {agree} agree with print, to its precision; "
        f"{explained} differ by a named erratum or definition; {rest} differ for no known cause."
    )


def _likeness(
    table: str, quantity: str, pairs: int, mean: float, low: float, high: float, rho: float
) -> list[str]:
    correlation = "" if rho is None else f"{rho:.2f}"
    return [table, quantity, str(pairs), f"{mean:.2f}", f"{low:.2f} to {high:.2f}", correlation]


def _table(table: Table) -> list[str]:
    quantities = list(dict.fromkeys(cell.quantity for cell in table.cells))
    hows = dict.fromkeys(how for cell in table.cells for how in cell.ours.how)
    letters = {how: ascii_lowercase[index % 26] * (1 + index // 26) for index, how in enumerate(hows)}
    by_row: dict[str, dict[str, Cell]] = {}
    for cell in table.cells:
        by_row.setdefault(cell.row, {})[cell.quantity] = cell

    def ours(figure: Ours) -> str:
        return f"{_number(figure.value)}<sup>{','.join(letters[how] for how in figure.how)}</sup>"

    lines = []
    for label, cells in by_row.items():
        row = [cells.get(quantity) for quantity in quantities]
        sides = {
            "published": [
                _number(cell.published) if cell and cell.published is not None else "" for cell in row
            ],
            "ours": [ours(cell.ours) if cell else "" for cell in row],
            "ratio": [f"{cell.ratio:.3f}" if cell and cell.ratio is not None else "" for cell in row],
        }
        filled = [(side, texts) for side, texts in sides.items() if any(texts)]
        lines += [[f"**{_text(label)}**" * (i == 0), side, *texts] for i, (side, texts) in enumerate(filled)]
    key = "\n".join(f"- <sup>{letter}</sup> {_text(how)}" for how, letter in letters.items())
    parts = [_grid(["", "", *quantities], lines, 2), key]
    if notes := [[_text(c.row), c.quantity, c.verdict, _text(c.note)] for c in table.cells if c.note]:
        parts.append(_grid(["row", "figure", "verdict", "ours - published, or a remark"], notes, 4))
    return parts


def _grid(head: list[str], rows: list[list[str]], text_columns: int) -> str:
    rule = ["---" if index < text_columns else "---:" for index in range(len(head))]
    return "\n".join(f"| {' | '.join(line)} |" for line in [head, rule, *rows])


def _number(value: float | None) -> str:
    return "none" if value is None else shown(value)


def _text(text: str) -> str:
    """A tool's message stays text in Markdown."""
    return re.sub(r"[\\*\[\]|<>$]", r"\\\g<0>", " ".join(text.split()))


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 120, break_long_words=False, break_on_hyphens=False)
