"""Lowers programs with MLIR's own passes, runs them, and reads off what happened."""

import math
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Union

from .builder import memref_type
from .generator import Program

INPUTS = Path(__file__).resolve().parents[1] / "Inputs"
LARGEST_N, LARGEST_M = 7, 3
LINE = memref_type(1)
MARK, MARK_BITS = "-12345.0", "c640e400"

RECORDER = """
func.func private @begin_run(index, index, index, i64)
func.func private @subject(memref<*xf32>)
func.func private @subject_bytes(memref<*xi8>)
func.func private @fence(memref<*xf32>)
func.func private @lift_fence()
func.func private @touch(memref<*xf32>, index, index, index, index, index, index)
func.func private @parallel(index)
"""
BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
TO_LOOPS = ["--convert-linalg-to-parallel-loops", "--convert-vector-to-scf=full-unroll"]
TO_LOOPS += ["--scf-forall-to-parallel", "--lower-affine"]
TO_LLVM = ["--convert-scf-to-cf", "--expand-strided-metadata", "--lower-affine"]
TO_LLVM += ["--convert-vector-to-llvm", "--finalize-memref-to-llvm=use-generic-functions"]
TO_LLVM += ["--convert-to-llvm", "--reconcile-unrealized-casts"]

Sizes = tuple[int, int]


def run(command: Sequence[Union[str, Path]], text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=900)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))}: status {done.returncode}\n{done.stderr[:2000]}")
    return done.stdout


@dataclass
class Run:
    """What one run did to its array. Elements are numbered in row-major order."""

    sizes: Sizes
    shape: list[int] = field(default_factory=list)
    missed: set[int] = field(default_factory=set)
    strays: bool = False
    # By the kind of finding.
    faults: dict[str, set[int]] = field(default_factory=dict)
    # The lines whose stores were read, or were left at the end.
    live_lines: set[int] = field(default_factory=set)


def replay(sizes: Sizes, in_bytes: bool, lines: list[list[str]]) -> Run:
    seen = Run(sizes, faults={"uninitialized-read": set(), "overlap": set(), "race": set()})
    # For each element: the line of its last store, and whether that has been read.
    stores: dict[int, tuple[int, bool]] = {}
    # For each parallel loop that is open: its iteration, and the one that wrote each element.
    loops: list[tuple[list[int], dict[int, int]]] = []
    count = 0
    for word, *numbers in lines:
        if word == "shape":
            seen.shape = list(map(int, numbers))
            count = math.prod(seen.shape)
        elif word == "outside":
            seen.strays = True
        elif word == "parallel":
            if numbers == ["0"]:
                loops.append(([0], {}))
            elif numbers == ["1"]:
                loops[-1][0][0] += 1
            else:
                loops.pop()
        else:
            address, line = map(int, numbers)
            for element in range(address, address + 4) if in_bytes else [address // 4]:
                if not 0 <= element < count:
                    seen.strays = True
                elif word == "w":
                    if element in stores and not stores[element][1]:
                        seen.faults["overlap"].add(element)
                    stores[element] = line, False
                    for [iteration], writers in loops:
                        if writers.setdefault(element, iteration) != iteration:
                            seen.faults["race"].add(element)
                elif element in stores:
                    stores[element] = stores[element][0], True
                    seen.live_lines.add(stores[element][0])
                else:
                    seen.faults["uninitialized-read"].add(element)
    seen.missed = set(range(count)) - set(stores)
    seen.live_lines |= {line for line, _ in stores.values()}
    return seen


def with_recorded_accesses(text: str) -> Iterator[str]:
    """Replaces each load and store of a float by a call, and marks parallel loops."""
    access = re.compile(
        r"\s*(?:(%\S+) = memref.load|memref.store \S+,) (%[^\[]+)\[(.*?)\].* : (memref<.*f32.*>)"
        r' loc\(.*?":(\d+)'
    )
    ends: list[str] = []

    def call(name: str, prefix: str, numbers: Sequence[object], *typed: tuple[str, str]) -> str:
        text, operands = "", list(typed)
        for index, each in enumerate(numbers):
            if not isinstance(each, str):
                text += f"{prefix}_{index} = arith.constant {each} : index\n"
                each = f"{prefix}_{index}"
            operands.append((each, "index"))
        values, kinds = (", ".join(column) for column in zip(*operands))
        return f"{text}func.call @{name}({values}) : ({kinds}) -> ()"

    for number, line in enumerate(text.splitlines()):
        name = f"%recorded{number}"
        if found := access.match(line):
            result, view, subscripts, kind, source_line = found.groups()
            indices = (re.findall(r"%[^, ]+", subscripts) + [0] * 4)[:4]
            yield f"{name} = memref.cast {view} : {kind} to memref<*xf32>"
            numbers = [int(not result), int(source_line), *indices]
            yield call("touch", name, numbers, (name, "memref<*xf32>"))
            if result:
                yield f"{result} = arith.constant 0.0 : f32"
        elif found := re.match(r"( *)scf.parallel", line):
            ends.append(found[1] + "}")
            yield from (call("parallel", name, [0]), line, call("parallel", name + "i", [1]))
        elif ends and line.startswith(ends[-1]):
            ends.pop()
            yield from (line, call("parallel", name, [2]))
        else:
            yield line


def main_function(programs: Sequence[Program]) -> str:
    lines = ["func.func @main() {"]
    lines += [f"%c{n} = arith.constant {n} : index" for n in {0, 1, LARGEST_N + 1, LARGEST_M + 1}]
    lines += [f"scf.for %n = %c0 to %c{LARGEST_N + 1} step %c1 {{"]
    lines += [f"scf.for %m = %c0 to %c{LARGEST_M + 1} step %c1 {{"]
    for program in programs:
        kind = re.findall(rf"@{program.name}\(.*\) -> (.*) {{", program.text)[0]
        for coins in [0, -1, 0x5A3C9671E2D4B807][: 3 if program.uses_data else 1]:
            tag = f"{program.number}_{len(lines)}"
            lines += [
                f"%p{tag} = arith.constant {program.number} : index",
                f"%coins{tag} = arith.constant {coins} : i64",
                f"func.call @begin_run(%p{tag}, %n, %m, %coins{tag})"
                " : (index, index, index, i64) -> ()",
                f"func.call @{program.name}(%n, %m) : (index, index) -> {kind}",
            ]
    return "\n".join(lines + ["}", "}", "return", "}"])


class Runner:
    def __init__(self, tools: Path, folder: Path) -> None:
        self.opt, self.tools = tools / "mlir-opt", tools
        self.recorder = folder / "recorder.so"
        source = INPUTS / "mlir_recorder.c"
        run([tools / "clang", "-O1", "-shared", "-fPIC", source, "-o", self.recorder])

    def execute(self, lowered: str) -> Iterator[tuple[int, Sizes, list[list[str]]]]:
        """Each run's program, sizes and lines of output."""
        libraries = f"{self.recorder},{self.tools.parent}/lib/libmlir_c_runner_utils.so.22.1"
        llvm = self.recorder.with_suffix(".mlirbc")
        passes = ["--mlir-disable-threading", *TO_LLVM, "--emit-bytecode"]
        run([self.opt, *passes, "-o", llvm], lowered)
        options = ["--entry-point-result=void", f"--shared-libs={libraries}"]
        output = run([self.tools / "mlir-runner", *options, llvm])
        for part in output.split("run ")[1:]:
            head, *lines = (line.split() for line in part.splitlines())
            yield int(head[0]), (int(head[1]), int(head[2])), lines

    def lower(
        self, text: str, programs: Sequence[Program], *more: str, bufferize: str = BUFFERIZE
    ) -> str:
        whole = text.replace("//run ", "") + RECORDER + main_function(programs)
        return run([self.opt, "--mlir-disable-threading", bufferize, *TO_LOOPS, *more], whole)

    def observe_memrefs(self, text: str, programs: Sequence[Program]) -> dict[int, list[Run]]:
        text = re.sub(
            r"memref.copy (\S+), (\S+) : (.*) to (.*)",
            r"linalg.copy ins(\1 : \3) outs(\2 : \4)",
            text,
        )
        # Where the stride is not known, a transfer is lowered to single stores.
        text = re.sub(
            r"(vector.transfer_write (\S+),) (%\w+)",
            rf"\2_to = func.call @same(\3) : ({LINE}) -> {LINE} \1 \2_to",
            text,
        )
        text += f"func.func @same(%line: {LINE}) -> {LINE} {{ return %line : {LINE} }}"
        lowered = self.lower(text, programs, "--mlir-print-debuginfo", "--mlir-print-local-scope")
        in_bytes = {program.number: program.in_bytes for program in programs}
        runs: dict[int, list[Run]] = {number: [] for number in in_bytes}
        for number, sizes, lines in self.execute("\n".join(with_recorded_accesses(lowered))):
            runs[number].append(replay(sizes, in_bytes[number], lines))
        return runs

    def observe_tensors(self, text: str, programs: Sequence[Program]) -> dict[int, list[Run]]:
        """Only the values tell what is written: those that still hold the mark are not."""
        text = re.sub(
            r"%out = (tensor.empty\(.*\) : (.*)) //mark",
            rf"%empty = \1 %mark = arith.constant {MARK} : f32 "
            r"%out = linalg.fill ins(%mark : f32) outs(%empty : \2) -> \2",
            text,
        )
        text = re.sub(r"func.call @show(.*)", r"func.call @subject\1 func.call @show\1", text)
        runs: dict[int, list[Run]] = {program.number: [] for program in programs}
        # MLIR's analysis lets a loop that ignores its argument see its earlier iterations.
        lowered = self.lower(text, programs, bufferize=BUFFERIZE + " copy-before-write")
        for number, sizes, [shape, values] in self.execute(lowered):
            missed = {index for index, bits in enumerate(values[1:]) if bits == MARK_BITS}
            runs[number].append(Run(sizes, list(map(int, shape[1:])), missed))
        return runs
