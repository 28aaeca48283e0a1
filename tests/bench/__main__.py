"""`make bench`, or `make bench ARGS=engine` for one part. Targets are ratios within the run."""

import argparse
import importlib
import os
import platform
import sys

from rich.console import Console
from rich.table import Table

PARTS = (
    "engine",
    "streams",
    "bots",
    "matchmaking",
    "pairing",
    "ranks",
    "requests",
    "interfaces",
    "crowds",
    "watchers",
    "fairness",
    "rounds",
    "exports",
    "backlog",
    "launch",
    "webhooks",
    "costs",
    "storage",
    "scale",
    "insights",
    "soak",
)

parser = argparse.ArgumentParser()
parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)}")
chosen = parser.parse_args().parts or PARTS
if unknown := set(chosen) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")

table = Table("Measure", "Figures", "Result", "Target", "")
table.caption = f"Python {platform.python_version()}, {os.cpu_count()} cores"
rows = []
for part in chosen:
    for row in importlib.import_module(f"tests.bench.{part}").measure():
        print(f"{row.name}: {row.value:.3g} ({row.figures})", file=sys.stderr)
        rows.append(row)
for row in rows:
    table.add_row(
        row.name, row.figures, f"{row.value:.3g}", row.target, "" if row.is_met else "MISSED"
    )
Console(width=170).print(table)
sys.exit(not all(row.is_met for row in rows))
