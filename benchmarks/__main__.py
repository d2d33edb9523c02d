"""Runs the named benchmarks, or all of them. docs/performance.md gives the methods and the figures."""

import importlib
import os
import platform
import sqlite3
import sys

NAMES = (
    "latency",
    "cpu",
    "budget",
    "load",
    "overload",
    "crowds",
    "beside",
    "growth",
    "kills",
    "soak",
    "startup",
    "computers",
    "pace",
    "night",
    "seating",
    "mornings",
    "months",
)

unknown = set(sys.argv[1:]) - set(NAMES)
if unknown:
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores")
for name in sys.argv[1:] or NAMES:
    print(f"\n== {name}", flush=True)
    importlib.import_module(f"benchmarks.{name}").main()
