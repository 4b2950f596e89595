"""Holds what polycover says of an array against the runs of its program."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Optional

from c_support.sets import Sets

from .generator import Program
from .oracle import Run

Json = dict[str, Any]


class Judge:
    def __init__(self, sets: Sets, program: Program, array: Json, runs: Sequence[Run]) -> None:
        self.sets, self.program, self.array, self.runs = sets, program, array, runs
        self.parsed = {
            key: sets.parse(array[key]) for key in ("extent", "missed", "full_when") if key in array
        }

    def close(self) -> None:
        for each in self.parsed.values():
            self.sets.free(each)

    def shape(self, run: Run) -> Optional[list[int]]:
        """A flat array can be reported in rows, and the other way round."""
        return self.sets.shape(self.parsed["extent"], run.sizes) if self.parsed else None

    def coverage(self) -> Iterator[str]:
        """Each claim must hold in every run, whatever the data."""
        verdict, is_exact = self.array["coverage"], not self.program.uses_data
        for run in self.runs:
            if math.prod(run.shape) == 0:
                continue
            covers = {"full": True, "partial": False}.get(verdict)
            if verdict == "conditional":
                covers = self.sets.holds(self.parsed["full_when"], run.sizes)
                covers = covers if covers or is_exact else None
            if covers is not None and covers == bool(run.missed):
                yield f"is {verdict}, but at {run.sizes} misses {sorted(run.missed)}"
            count = self.array.get("missed_count")
            if count is not None and int(count) > len(run.missed):
                yield f"misses {count}, but at {run.sizes} {len(run.missed)}"
            shape = self.shape(run)
            if shape and math.prod(shape) != math.prod(run.shape):
                yield f"has the shape {shape}, but at {run.sizes} {run.shape}"
            elif shape and "missed" in self.parsed and verdict != "full":
                ranges = [[element, element + 1] for element in sorted(run.missed)]
                answer = self.sets.compare(self.parsed["missed"], run.sizes, shape, ranges)
                if answer and not answer[0]:
                    yield f"misses {self.array['missed']}, but at {run.sizes} {sorted(run.missed)}"
                elif answer and answer[1] and count is not None and int(count) != len(run.missed):
                    yield f"misses {count}, but at {run.sizes} {len(run.missed)}"

    def shows(self, finding: Json, run: Run) -> bool:
        kind, shape = finding["kind"], self.shape(run) or run.shape
        if kind == "out-of-bounds":
            return run.strays
        elements = run.missed if kind == "gap" else run.faults[kind]
        subscripts = finding["witness"]["element"]
        if len(subscripts) != len(shape):
            shape = [math.prod(shape)]
        flat = 0
        for subscript, size in zip(subscripts, shape):
            flat = flat * size + int(subscript)
        return flat in elements

    def findings(self) -> Iterator[str]:
        for finding in self.array["findings"]:
            kind = finding["kind"]
            if kind in ("misaligned-view", "partly-dead-write"):
                continue
            if self.program.is_tensor and kind not in ("gap", "out-of-bounds"):
                continue
            if kind == "dead-write":
                if any(finding["location"]["line"] in run.live_lines for run in self.runs):
                    yield finding["message"]
                continue
            given = finding["witness"]["parameters"]
            matching = [
                run
                for run in self.runs
                if all(int(given.get(name, n)) == n for name, n in zip("nm", run.sizes))
            ]
            # A size that the witness leaves out can be chosen.
            if matching and set(given) <= set("nm"):
                refuted = {run.sizes for run in matching if not self.shows(finding, run)}
                if refuted == {run.sizes for run in matching}:
                    yield f"{finding['message']}, but not at {min(refuted)}"

    def overlooked(self) -> set[str]:
        """The faults that a run shows, and the report does not."""
        seen = {"out-of-bounds" for run in self.runs if run.strays}
        seen |= {"gap" for run in self.runs if run.missed}
        seen |= {kind for run in self.runs for kind, found in run.faults.items() if found}
        reported = {finding["kind"] for finding in self.array["findings"]}
        # Racing iterations have no order.
        if "race" in seen:
            seen -= {"overlap", "uninitialized-read"}
        return seen - reported
