"""The shipped results describe today's designs, and the manual quotes them."""

import subprocess
import sys
from pathlib import Path

import fastinv

ROOT = Path(__file__).parents[1]


def test_shipped_cycles_are_those_of_the_models():
    rows = fastinv.load()
    assert len(rows) and set(rows["status"]) == {"ok"}
    for row in rows.drop_duplicates("netlist_hash").itertuples():
        assert fastinv.design(row.design, n=row.n, **row.params).timing().cycles == row.cycles, row


def test_the_manual_has_the_frontier_tables_and_every_floor_is_met():
    command = [sys.executable, "benchmarks/frontier.py"]
    tables = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    assert "MISSED" not in tables
    for table in tables.split("\n\n"):
        assert table in (ROOT / "docs" / "frontier.md").read_text()
