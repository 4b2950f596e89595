"""Timing and tables for the benchmarks. Each executable script here is one."""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Timer
from typing import Union

ROOT = Path(__file__).resolve().parents[2]

Command = Sequence[Union[str, Path]]


@dataclass(frozen=True)
class Run:
    """One whole process, with the processes that it started."""

    seconds: float
    cpu_seconds: float
    peak_mib: float
    status: int
    output: str
    timed_out: bool


def argument_parser(description: str) -> argparse.ArgumentParser:
    """A parser with the option that `tools/dev bench` passes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--build", type=lambda path: Path(path).resolve(), default=ROOT / "build"
    )
    return parser


def run_once(command: Command, timeout: float = 120, statuses: Collection[int] = (0, 1)) -> Run:
    """Times a command. Any exit status but those given ends the benchmark."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        watchdog = Timer(timeout, process.kill)
        watchdog.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        watchdog.cancel()

        timed_out = seconds >= timeout
        if not timed_out and process.returncode not in statuses:
            errors.seek(0)
            sys.exit(
                f"exit status {process.returncode}: {' '.join(map(str, command))}\n"
                + errors.read(2000).decode(errors="replace")
            )
        output.seek(0)
        return Run(
            seconds=seconds,
            cpu_seconds=usage.ru_utime + usage.ru_stime,
            peak_mib=usage.ru_maxrss / 1024,
            status=process.returncode,
            output=output.read().decode(errors="replace"),
            timed_out=timed_out,
        )


def fastest(
    *commands: Command,
    repeats: int = 5,
    enough: float = 3,
    timeout: float = 120,
    statuses: Collection[int] = (0, 1),
) -> list[Run]:
    """The fastest run of each command.

    They take turns, so that a busy machine slows all alike. A command that has
    used `enough` seconds is not repeated.
    """
    runs: list[list[Run]] = [[] for _ in commands]
    for _ in range(repeats):
        for command, done in zip(commands, runs):
            if sum(run.seconds for run in done) < enough:
                done.append(run_once(command, timeout, statuses))
    return [min(done, key=lambda run: run.seconds) for done in runs]


def geometric_mean(ratios: Collection[float]) -> float:
    return math.exp(sum(map(math.log, ratios)) / len(ratios))


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def ratio(value: float) -> str:
    return f"{value:.2f}x" if value < 10 else f"{value:.0f}x"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table; all columns but the first are aligned right."""
    cells = [list(header)] + [[str(cell) for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]])
    print(f"\n{title}\n")
    for first, *rest in cells:
        padded = [first.ljust(widths[0])] + [c.rjust(w) for c, w in zip(rest, widths[1:])]
        print("| " + " | ".join(padded) + " |", flush=True)
