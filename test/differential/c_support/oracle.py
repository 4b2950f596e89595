"""What programs do when they run, as Inputs/recorder.c sees it."""

import json
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .generator import STRUCTS, Program

INPUTS = Path(__file__).resolve().parents[1] / "Inputs"

Sizes = tuple[int, int]
Ranges = list[list[int]]


@dataclass(frozen=True)
class Observation:
    """The runs of one program at one size, one for each set of data."""

    elements: int
    runs: int  # Those that allocate the array and do not abort.
    judged: int  # Those of them that do not abandon it.
    incomplete: int  # Those of them that miss an element.
    outside: int
    consumed: int
    # The elements that have the fault in every run.
    missed: Ranges
    read_unwritten: Ranges
    written_twice: Ranges
    # These hold if they hold in any run.
    live_lines: list[int]
    unsafe: int
    outside_row: int
    written: int
    too_long: int


def llvm_tools(build: Path) -> Path:
    """The folder with the clang and the opt that the build uses."""
    for line in (build / "CMakeCache.txt").read_text().splitlines():
        if line.startswith("LLVM_DIR:"):
            return Path(line.partition("=")[2]).resolve().parents[2] / "bin"
    raise SystemExit(f"{build} is not a build folder")


def source_of(programs: Iterable[Program]) -> str:
    return STRUCTS + "".join(line + "\n" for program in programs for line in program.lines)


def usual_sizes(program: Program) -> list[Sizes]:
    if program.rank == 2:
        return [(n, m) for n in (*range(7), 8, 9, 17) for m in (*range(6), 8, 9)]
    if program.features & {"tiles_of_m", "blocks_of_m", "chunks"}:
        return [(n, m) for n in (*range(14), 17, 24) for m in (*range(6), 8)]
    least = -1 if program.size_type in ("int", "long") else 0
    return [(n, 0) for n in (*range(least, 19), 24, 31, 32, 33, 129, 255, 256, 257, 300)]


def table_of(programs: Sequence[Program]) -> str:
    """The C definition of `programs`."""
    lines, rows = [], []
    for program in programs:
        output = ", (void *)ARRAY_ADDRESS" if program.storage == "parameter" else ""
        call = f"{program.name}(n, m, d, (const char *)d{output})"
        kept = f"{call} != 0" if program.storage == "returned" else f"{call}, 1"
        lines.append(f"int run_{program.name}(long n, long m, const int *d) {{ return {kept}; }}")
        element = program.element
        facts = [element.size, element.padding, int(program.is_fresh), 1 + 3 * program.uses_data]
        rows.append(f"{{run_{program.name}, {', '.join(map(str, facts))}}}")
    return "\n".join(lines) + "\nconst struct program programs[] = {" + ",\n".join(rows) + "};\n"


class Recorder:
    def __init__(self, clang: Path, folder: Path) -> None:
        self.clang, self.folder = clang, folder
        self.runtime = folder / "recorder.o"
        subprocess.run([clang, "-O2", "-c", INPUTS / "recorder.c", "-o", self.runtime], check=True)

    def observe(
        self, programs: Sequence[Program], sizes: Sequence[Iterable[Sizes]]
    ) -> list[dict[Sizes, Observation]]:
        """Runs each program at its sizes. Lines are those of source_of."""
        source, binary = self.folder / "recorded.c", self.folder / "recorded"
        source.write_text(source_of(programs) + table_of(programs))
        header = ["-include", str(INPUTS / "recorded.h")]
        subprocess.run([self.clang, "-w", *header, source, self.runtime, "-o", binary], check=True)
        queries = [(index, size) for index, each in enumerate(sizes) for size in each]
        answers = subprocess.run(
            [binary],
            input="".join(f"{index} {n} {m}\n" for index, (n, m) in queries),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
            timeout=300,
        ).stdout.splitlines()
        seen: list[dict[Sizes, Observation]] = [{} for _ in programs]
        for (index, size), answer in zip(queries, answers):
            seen[index][size] = Observation(**json.loads(answer))
        return seen
