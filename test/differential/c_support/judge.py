"""Compares what polycover says of an array with what its program did."""

import math
from collections.abc import Iterator
from typing import Any, Optional

from .generator import Program
from .oracle import Observation, Ranges, Sizes, usual_sizes
from .sets import Sets

Json = dict[str, Any]

# Larger witnesses cannot be run.
LARGEST_SIZE = 70_000


def holds(ranges: Ranges, index: int) -> bool:
    return any(begin <= index < end for begin, end in ranges)


def witness_sizes(program: Program, witness: Json) -> list[Sizes]:
    """The sizes that agree with a witness, which leaves out those that do not matter."""
    given = {name: int(value) for name, value in witness.get("parameters", {}).items()}
    if any(abs(value) > LARGEST_SIZE for value in given.values()):
        return []
    return sorted({(given.get("n", n), given.get("m", m)) for n, m in usual_sizes(program)})


def sizes_to_run(program: Program, array: Json) -> set[Sizes]:
    sizes = set(usual_sizes(program))
    for owner in (array, *array.get("findings", [])):
        sizes.update(witness_sizes(program, owner.get("witness", {})))
    return sizes


class Judge:
    """Each public method yields the disagreements of one kind."""

    def __init__(
        self, program: Program, array: Json, seen: dict[Sizes, Observation], sets: Sets
    ) -> None:
        self.program, self.array, self.seen, self.sets = program, array, seen, sets
        keys = [key for key in ("extent", "missed", "full_when") if array.get(key)]
        self.parsed = {key: sets.parse(array[key]) for key in keys}
        # A subscript that leaves its row is out of bounds, wherever it lands.
        self.clear = {
            size: run
            for size, run in sorted(seen.items())
            if run.runs and not run.too_long and not run.outside_row
        }
        self.judged = {size: run for size, run in self.clear.items() if run.judged and run.elements}
        self.compared = list(self.compare_missed())
        self.is_exact = not program.uses_data and not self.doubt()

    def close(self) -> None:
        for members in self.parsed.values():
            self.sets.free(members)

    def shape(self, size: Sizes) -> Optional[list[int]]:
        return self.sets.shape(self.parsed["extent"], size) if "extent" in self.parsed else None

    def verdict(self) -> Iterator[str]:
        verdict, count = self.array["coverage"], self.array.get("missed_count")
        if verdict == "read-only":
            if self.program.is_fresh or any(run.written for run in self.clear.values()):
                yield "read-only, but it is fresh or written"
            return
        for size, run in self.judged.items():
            missed = sum(end - begin for begin, end in run.missed)
            if verdict == "full" and run.incomplete:
                yield f"full, but an element is missed at {size}"
            if verdict == "partial" and not missed:
                yield f"partial, but nothing is certainly missed at {size}"
            if verdict == "conditional":
                covered = self.sets.holds(self.parsed["full_when"], size)
                if covered and run.incomplete:
                    yield f"full_when includes {size}, where an element is missed"
            if count is not None and verdict != "unknown":
                if int(count) > missed or (self.is_exact and int(count) < missed):
                    yield f"missed_count is {count}, but {missed} are missed at {size}"

    def compare_missed(self) -> Iterator[tuple[Sizes, bool, bool]]:
        """For some sizes: whether all of `missed` is missed, and whether nothing else is."""
        for size, run in list(self.judged.items())[1::7]:
            shape = self.shape(size)
            if shape and "missed" in self.parsed and len(run.missed) < 20:
                if answer := self.sets.compare(self.parsed["missed"], size, shape, run.missed):
                    yield size, answer[0], answer[1]

    def sets_of_elements(self) -> Iterator[str]:
        for size, run in list(self.judged.items())[1::7]:
            shape = self.shape(size)
            if shape and math.prod(shape) != run.elements:
                yield f"the extent is {shape}, but there are {run.elements} elements at {size}"
        for size, is_right, _ in self.compared:
            if not is_right:
                yield f"the missed set is not within {self.seen[size].missed} at {size}"

    def shows(self, kind: str, element: list[int], size: Sizes) -> bool:
        """Whether the runs at `size` show the fault, or cannot tell."""
        run = self.seen[size]
        if run.too_long or run.outside_row:
            return True
        if kind == "out-of-bounds":
            return run.outside == run.runs > 0
        if kind == "gap" and self.program.storage != "returned" and not run.consumed:
            return False
        ranges = {"uninitialized-read": run.read_unwritten, "overlap": run.written_twice}.get(
            kind, run.missed
        )
        shape, index = self.shape(size), 0
        if not shape:
            return bool(ranges)
        for subscript, length in zip(element, shape):
            index = index * length + int(subscript)
        return holds(ranges, index)

    def witnesses(self) -> Iterator[str]:
        claims = [(found["kind"], found.get("witness")) for found in self.array.get("findings", [])]
        if "witness" in self.array:
            claims.append(("missed element", self.array["witness"]))
        for kind, witness in claims:
            if kind in ("dead-write", "partly-dead-write"):
                continue
            sizes = witness_sizes(self.program, witness)
            if sizes and not any(self.shows(kind, witness["element"], size) for size in sizes):
                yield f"no {kind} as in the witness {witness}"

    def smallest_witness(self) -> Iterator[str]:
        least = self.array.get("witness", {}).get("parameters", {}).get("n")
        if least is not None and self.is_exact and self.program.rank == 1:
            for (n, _), run in self.judged.items():
                if 0 <= n < int(least) and run.missed:
                    yield f"the witness has n = {least}, but n = {n} misses an element too"

    def dead_writes(self) -> Iterator[str]:
        for found in self.array.get("findings", []):
            if found["kind"] == "dead-write":
                line = found["location"]["line"]
                for size, run in self.clear.items():
                    if line in run.live_lines:
                        yield f"the write in line {line} is not dead at {size}"

    def doubt(self) -> Optional[str]:
        """Why the verdict leaves some size undecided, if it does."""
        if self.array["coverage"] == "unknown":
            return str(self.array["reason"])
        if "full_when" in self.parsed:
            for size, run in self.judged.items():
                if not run.incomplete and not self.sets.holds(self.parsed["full_when"], size):
                    return "full_when leaves out a size at which all is written"
        if not all(is_complete for _, _, is_complete in self.compared):
            return "the missed set leaves out an element"
        return None

    def overlooked(self) -> set[str]:
        """The failing findings that the runs show and the report lacks."""
        shown = set()
        for run in self.clear.values():
            if run.outside:
                shown.add("out-of-bounds")
            if run.read_unwritten:
                shown.add("uninitialized-read")
            if run.missed and self.program.storage in ("returned", "local"):
                shown.add("gap")
        return shown - {found["kind"] for found in self.array.get("findings", [])}
