"""The options that the scripts for C share."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from .generator import Program
from .oracle import INPUTS, source_of

BATCH = 50


def argument_parser(description: str, quick: int, soak: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, default=INPUTS.parents[2] / "build")
    parser.add_argument("--count", type=int, default=quick, help="run this many programs")
    parser.add_argument(
        "--soak", dest="count", action="store_const", const=soak, help=f"run {soak} programs"
    )
    parser.add_argument("--seed", type=int, default=0, help="the number of the first program")
    parser.add_argument("--show", type=int, metavar="N", help="print program fN and stop")
    return parser


def batches(
    options: argparse.Namespace, generate: Callable[[int], Program]
) -> Iterator[list[Program]]:
    """The programs that the options ask for, as many at a time as go into one file."""
    if options.show is not None:
        print((INPUTS / "plain.h").read_text() + source_of([generate(options.show)]), end="")
        sys.exit(0)
    end = options.seed + options.count
    for start in range(options.seed, end, BATCH):
        yield [generate(seed) for seed in range(start, min(start + BATCH, end))]
