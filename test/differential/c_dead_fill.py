#!/usr/bin/env python3
"""Checks that polycover-dead-fill keeps the meaning of random C programs.

Each program fills an array and then works on it. It runs on poisoned memory at
many sizes: as it is, after the pass in opt, and after clang -O2 with the pass.
All that it lets anyone see has to be the same bytes.
"""

import collections
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Union

from c_support.generator import Generator, Lines, Program, block
from c_support.options import argument_parser, batches
from c_support.oracle import INPUTS, Recorder, llvm_tools, source_of, usual_sizes

# The least share of programs in which the pass has to change a fill.
FIRING_LIMITS = {"opt": 0.33, "clang": 0.33}

PASSED = re.compile(r"!Passed\nPass: +polycover-dead-fill\nName: +(\w+)\n(?s:.*?)Function: +(f\d+)")
HEADERS = ["-w", "-include", str(INPUTS / "plain.h"), "-include", str(INPUTS / "poisoned.h")]


class FillingGenerator(Generator):
    def fill(self) -> Lines:
        """Leaves no byte of a fresh array unwritten."""
        count, value = f"({self.count()})", self.pick(0, 0, 1, 255 * (self.element.size < 4))
        if self.element.fields == ("",) and self.is_flat and self.chance(0.35):
            kind, i = self.size_type, self.fresh("i")
            store = f"STORE({self.array}[{i}], {self.pick(0, 0, 3)});"
            return block(f"for ({kind} {i} = 0; {i} < {count}; {i}++)", [store])
        if self.storage in ("global", "parameter") and self.chance(0.2):
            count += " / 2"
        return [f"memset({self.array}, {value}, {count} * sizeof({self.element.name}));"]

    def onlooker(self) -> Lines:
        first = f"if ({self.count()} > 0)"
        return self.pick(
            [f"observe({self.array}, {self.count()} * sizeof({self.element.name}));"],
            [f"publish({self.array});", "peek();"],
            ["peek();"],
            [f"maybe_leave({self.data()});"],
            [f"{first} total += LOAD(*(volatile char *){self.array});"],
        )

    def body(self) -> Lines:
        zeroed = self.storage in ("returned", "scratch") and self.chance(0.3)
        lines = self.allocation(zeroed)
        is_published = self.chance(0.1)
        lines += [] if zeroed else self.fill()
        lines += [f"publish({self.array});"] * is_published
        for index in range(self.pick(1, 1, 2)):
            lines += self.onlooker() if self.chance(0.15 + 0.6 * is_published) else []
            lines += self.phase(is_first=index == 0 and self.chance(0.9))
        return lines

    def ending(self) -> str:
        return "consume(a); free(a); return 0;" if self.storage == "scratch" else super().ending()


def generate(seed: int) -> Program:
    storages = ("returned",) * 4 + ("scratch", "local", "global", "parameter", "parameter")
    return FillingGenerator(seed, storages).program()


def table_of(programs: Sequence[Program]) -> str:
    """The C definition of `subjects`, in a file that does not show the programs' bodies."""
    lines, rows = [], []
    for program in programs:
        name, size, is_global = program.name, program.size_type, program.storage == "global"
        lines.append(f"void *{name}({size}, {size}, const int *, const char *, void *);")
        lines.append(f"extern char {program.array}[];" * is_global)
        lines.append(
            f"static void *run_{name}(long n, long m, const int *d, const char *s, void *o)"
            f" {{ return {name}(n, m, d, s, o); }}"
        )
        is_kept = program.storage == "returned" and not any("free" in x for x in program.lines)
        may_overlap = not program.is_fresh and "memcpy" not in program.features
        facts = ", ".join(str(int(fact)) for fact in (program.is_fresh, is_kept, may_overlap))
        rows.append(f"{{run_{name}, {program.array if is_global else 0}, {facts}}}")
    return "\n".join(lines) + "\nconst struct subject subjects[] = {" + ",\n".join(rows) + "};\n"


class Harness:
    def __init__(self, build: Path, folder: Path) -> None:
        self.tools, self.folder = llvm_tools(build), folder
        self.plugin = build / "lib" / "PolyCover.so"
        self.recorder = Recorder(self.tools / "clang", folder)
        self.tool("clang", "-O2", "-fno-builtin", "-c", INPUTS / "poisoned.c")
        self.changes = {way: collections.Counter[str]() for way in FIRING_LIMITS}
        self.changed = collections.Counter[str]()
        self.runs = self.disagreements = 0

    def tool(self, name: str, *arguments: Union[str, Path]) -> None:
        subprocess.run([self.tools / name, *arguments], cwd=self.folder, check=True, timeout=900)

    def compile(self, way: str) -> None:
        """Turns programs.c into programs.o."""
        if way == "clang":
            self.tool(
                "clang", *HEADERS, "-O2", "-c", "programs.c", f"-fpass-plugin={self.plugin}",
                "-mllvm", "-polycover-dead-fill", "-foptimization-record-file=remarks.yaml",
                "-foptimization-record-passes=polycover-dead-fill",
            )
        elif way == "opt":
            unoptimized = ["-O1", "-Xclang", "-disable-llvm-passes", "-emit-llvm"]
            self.tool("clang", *HEADERS, *unoptimized, "-c", "programs.c", "-o", "before.bc")
            self.tool(
                "opt", f"-load-pass-plugin={self.plugin}", "-passes=polycover-dead-fill",
                "-pass-remarks-output=remarks.yaml", "before.bc", "-o", "programs.bc",
            )
            self.tool("clang", "-c", "programs.bc")
        else:
            self.tool("clang", *HEADERS, "-c", "programs.c")

    def hashes(self, way: str, queries: list[str]) -> list[str]:
        self.compile(way)
        wraps = "-Wl," + ",".join(f"--wrap={f}" for f in ("malloc", "calloc", "free", "abort"))
        self.tool("clang", "programs.o", "table.o", "poisoned.o", wraps, "-o", "programs")
        done = subprocess.run(
            [self.folder / "programs"],
            input="\n".join(queries),
            stdout=subprocess.PIPE,
            text=True,
            timeout=300,
        )
        answers = done.stdout.splitlines()
        return answers + ["a crash"] * (len(answers) < len(queries))

    def run(self, programs: Sequence[Program]) -> None:
        seen = self.recorder.observe(programs, [usual_sizes(program) for program in programs])
        queries = [
            f"{index} {n} {m} {run.elements * programs[index].element.size}"
            for index, runs in enumerate(seen)
            for (n, m), run in runs.items()
            if run.runs and not (run.unsafe or run.outside_row or run.too_long)
        ]
        self.runs += len(queries)
        (self.folder / "programs.c").write_text(source_of(programs))
        (self.folder / "table.c").write_text(table_of(programs))
        self.tool("clang", *HEADERS, "-c", "table.c")
        expected = self.hashes("plain", queries)
        for way in FIRING_LIMITS:
            wrong = {
                query.split()[0]: query.split()[1:3]
                for query, before, after in zip(queries, expected, self.hashes(way, queries))
                if before != after or after == "a crash"
            }
            for index, sizes in wrong.items():
                print(f"{way}: {programs[int(index)].name} differs at n, m = {', '.join(sizes)}")
            self.disagreements += len(wrong)
            passed = PASSED.findall((self.folder / "remarks.yaml").read_text())
            self.changes[way].update(change for change, _ in passed)
            self.changed[way] += len({function for _, function in passed})


def main() -> int:
    options = argument_parser(__doc__, quick=50, soak=5_000).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        harness = Harness(options.build.resolve(), Path(folder))
        count = 0
        for programs in batches(options, generate):
            harness.run(programs)
            count += len(programs)
    print(f"{count} programs at {harness.runs} sizes, {harness.disagreements} disagreements")
    for way, limit in FIRING_LIMITS.items():
        changes = ", ".join(f"{n} {name}" for name, n in harness.changes[way].most_common())
        print(f"{way}: changed {harness.changed[way] / count:.1%} (limit {limit:.0%}): {changes}")
    fires = all(harness.changed[way] >= limit * count for way, limit in FIRING_LIMITS.items())
    return 0 if fires and harness.disagreements == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
