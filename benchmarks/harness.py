"""Timing whole processes, and printing the results as Markdown."""

import os
import subprocess
import sys
import time
from pathlib import Path

ANIMKIT = [sys.executable, "-m", "animkit"]
SAMPLES = Path(os.environ["ANIMKIT_SAMPLES"]).resolve() if os.environ.get("ANIMKIT_SAMPLES") else None
RUNS = int(os.environ.get("ANIMKIT_BENCH_RUNS", "3"))


def timed(command, *, cwd=None, before=None, runs=RUNS):
    """The best wall-clock seconds of some runs of a command. `before` runs untimed ahead of each."""
    best = float("inf")
    for _ in range(runs):
        if before:
            before()
        start = time.perf_counter()
        done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True)
        best = min(best, time.perf_counter() - start)
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr.decode(errors='replace')}")
    return best


def verdict(met):
    return "met" if met else "**missed**"


def table(title, header, rows):
    """Print rows as they are measured."""
    print(f"\n### {title}\n\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
