#!/usr/bin/env python3
"""polycover on JSCoP files, beside asking isl or Presburger directly."""

import json
import sys
import tempfile
from pathlib import Path

from families import OTHER_FAMILIES, TARGET_FAMILIES, Family, jscop
from measure import (
    Run, argument_parser, duration, fastest, geometric_mean, print_table, ratio, run_once,
)

PEERS = ["isl-coalesce", "isl-union", "isl-subtract", "presburger"]
ALL_FAMILIES = TARGET_FAMILIES + OTHER_FAMILIES


class Bench:
    def __init__(self, build: Path, folder: Path, patience: float) -> None:
        self.polycover = build / "bin/polycover"
        self.peers = build / "bench/polycover-peers"
        self.folder = folder
        self.patience = patience

    def file(self, family: Family, writes: int, holes: bool = False, scale: int = 1) -> Path:
        path = self.folder / f"{family.__name__}-{writes}-{holes}-{scale}.jscop"
        if not path.exists():
            path.write_text(jscop(family, writes, holes=holes, scale=scale))
        return path

    def command(self, path: Path, *options: str) -> list[str]:
        return [str(self.polycover), "--format=json", *options, str(path)]

    def coverage(self, path: Path) -> list[str]:
        return self.command(path, "--check=coverage")

    def best_peer(self, path: Path, holes: bool) -> tuple[str, Run]:
        """A peer is stopped once it is slower than the best before it."""
        best: tuple[str, Run] | None = None
        for peer in PEERS:
            limit = best[1].seconds if best else self.patience
            run = run_once([self.peers, peer, path], timeout=limit)
            if not run.timed_out and (run.output == "full\n") == holes:
                sys.exit(f"{peer} is wrong on {path.name}")
            if not best or (not run.timed_out and run.seconds < best[1].seconds):
                best = peer, run
        assert best
        return best

    def against_peers(self, families: list[Family], writes: int, title: str) -> None:
        rows, ratios = [], []
        for family in families:
            for holes in (False, True):
                path = self.file(family, writes, holes)
                name, peer = self.best_peer(path, holes)
                if peer.seconds < 1:
                    own, peer = fastest(self.coverage(path), [self.peers, name, path])
                else:
                    (own,) = fastest(self.coverage(path))
                expect_verdict(own, holes, path)
                ratios.append(peer.seconds / own.seconds)
                over = "over " * peer.timed_out
                rows.append([
                    family.__name__ + ", holes" * holes, duration(own.seconds),
                    "none" if over else name, over + duration(peer.seconds),
                    over + ratio(ratios[-1]),
                ])
        rows.append(["geometric mean", "", "", "", ratio(geometric_mean(ratios))])
        print_table(
            f"Coverage, {writes:,} writes, {title}",
            ["family", "polycover", "best peer", "its time", "speed-up"], rows,
        )

    def scaling(self) -> None:
        rows = []
        for family in ALL_FAMILIES:
            paths = [self.file(family, writes, holes=True) for writes in (1000, 10_000, 100_000)]
            small, medium, large, every_check, huge_array = runs = fastest(
                *map(self.coverage, paths), self.command(paths[1]),
                self.coverage(self.file(family, 10_000, holes=True, scale=10**6)), repeats=3,
            )
            for run in runs:
                expect_verdict(run, True, paths[0])
            rows.append([
                family.__name__, ratio(medium.seconds / small.seconds),
                ratio(large.seconds / medium.seconds), f"{large.peak_mib:.0f} MiB",
                ratio(every_check.seconds / medium.seconds),
                ratio(huge_array.seconds / medium.seconds),
            ])
            paths[2].unlink()
        print_table(
            "Time, relative, with holes; the last two at 10,000 writes",
            ["family", "10,000 / 1,000", "100,000 / 10,000", "memory at 100,000",
             "all checks / coverage", "sizes times 10^6"], rows,
        )


def expect_verdict(run: Run, holes: bool, path: Path) -> None:
    (array,) = json.loads(run.output)["units"][0]["arrays"]
    if array["coverage"] not in (("partial", "conditional") if holes else ("full",)):
        sys.exit(f"polycover says {array['coverage']} on {path.name}")
    if any("budget" in note for note in array.get("skipped", [])):
        sys.exit(f"polycover skipped a check on {path.name}")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--patience", type=float, default=3,
                        help="seconds after which a peer is stopped")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.build, Path(folder), options.patience)
        bench.against_peers(TARGET_FAMILIES, 16, "five families")
        bench.against_peers(TARGET_FAMILIES, 1000, "five families")
        bench.against_peers(OTHER_FAMILIES, 1000, "eight more")
        bench.against_peers(TARGET_FAMILIES, 10_000, "five families")
        bench.scaling()


if __name__ == "__main__":
    main()
