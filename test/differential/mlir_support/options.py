"""The options that the scripts for MLIR share."""

import argparse
import sys
from collections.abc import Iterator

from .builder import Purpose
from .generator import Program, generate, module_of

BATCH = 50


def batches(options: argparse.Namespace, purpose: Purpose) -> Iterator[list[Program]]:
    """The programs that the options ask for, as many at a time as go into one module."""
    if options.show is not None:
        print(module_of([generate(options.show, purpose)]), end="")
        sys.exit(0)
    end = options.seed + options.count
    for start in range(options.seed, end, BATCH):
        yield [generate(number, purpose) for number in range(start, min(start + BATCH, end))]
