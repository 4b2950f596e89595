#!/usr/bin/env python3
"""Times folders of 1,000 files, and each report format on small and large inputs."""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import Command, Run, argument_parser, duration, fastest, print_table, ratio

FORMATS = ["json", "text", "sarif", "html"]


def tiles(rows: int, columns: int, scale: int = 1) -> str:
    """JSCoP for a grid of tiles, of which the one in the middle is left out."""
    side = 16 * scale
    statements = []
    for number in range(rows * columns):
        row, column = divmod(number, columns)
        if (row, column) == (rows // 2, columns // 2):
            continue
        instance = f"S{number}[i, j]"
        statements.append(
            {
                "name": f"S{number}",
                "domain": f"{{ {instance} : {row * side} <= i < {(row + 1) * side} and "
                f"{column * side} <= j < {(column + 1) * side} }}",
                "schedule": f"{{ {instance} -> [{number}, i, j] }}",
                "accesses": [{"kind": "write", "relation": f"{{ {instance} -> A[i, j] }}"}],
            }
        )
    array = {"name": "A", "sizes": [rows * side, columns * side], "type": "float"}
    scop = {"name": "tiles", "context": "{ : }", "arrays": [array], "statements": statements}
    return json.dumps(scop, indent=1)


def jscop_file(number: int) -> str:
    return tiles(4, 4, scale=number + 1)


def c_file(number: int) -> str:
    return f"""void *malloc(unsigned long);
float *scale{number}(const float *in, int n) {{
  float *out = malloc(n * sizeof *out);
  for (int i = 0; i < n - {number + 1}; i++)
    out[i] = 2 * in[i];
  return out;
}}
"""


def ir_file(number: int) -> str:
    return f"""declare noalias ptr @malloc(i64)
define ptr @clear{number}() {{
entry:
  %out = call ptr @malloc(i64 {4 * (number + 9)})
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds float, ptr %out, i64 %i
  store float 0.0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, {number + 8}
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %out
}}
"""


def mlir_file(number: int) -> str:
    whole, part = f"memref<{number + 9}x64xf32>", "memref<8x64xf32, strided<[64, 1]>>"
    return f"""func.func @top{number}(%zero: f32) -> {whole} {{
  %out = memref.alloc() : {whole}
  %top = memref.subview %out[0, 0] [8, 64] [1, 1] : {whole} to {part}
  linalg.fill ins(%zero : f32) outs(%top : {part})
  return %out : {whole}
}}
"""


def expect_gaps(style: str, run: Run, count: int) -> None:
    """Each file has one gap, so a format that loses any is not just fast."""
    mark = {
        "json": '"kind": "gap"',
        "text": "[gap]",
        "sarif": '"ruleId": "gap"',
        "html": ">gap</span> <b>",
    }[style]
    if run.output.count(mark) != count:
        sys.exit(f"{style}: {run.output.count(mark)} gaps, expected {count}")


def time_formats(tool: Path, label: str, path: Path, gaps: int) -> list[str]:
    commands: list[Command] = [[tool, f"--format={style}", path] for style in FORMATS]
    runs = fastest(*commands, repeats=9)
    for style, run in zip(FORMATS, runs):
        expect_gaps(style, run, gaps)
    return [label, duration(runs[0].seconds)] + [
        ratio(run.seconds / runs[0].seconds) for run in runs[1:]
    ]


def time_folder(tool: Path, folder: Path, files: int) -> list[str]:
    one, serial, parallel = fastest(
        [tool, "--format=json", min(folder.iterdir())],
        [tool, "--format=json", "-j1", folder],
        [tool, "--format=json", folder],
    )
    expect_gaps("json", serial, files)
    if serial.output != parallel.output:
        sys.exit(f"{folder.name}: the report depends on -j")
    return [
        folder.name,
        duration(one.seconds),
        duration(serial.seconds),
        duration(parallel.seconds),
        ratio(files * one.seconds / serial.seconds),
        ratio(serial.seconds / parallel.seconds),
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--files", type=int, default=1000)
    options = parser.parse_args()
    tool = options.build / "bin/polycover"
    kinds: dict[str, Callable[[int], str]] = {"jscop": jscop_file, "ll": ir_file, "c": c_file}
    if (options.build / "libexec/polycover/polycover-mlir").exists():
        kinds["mlir"] = mlir_file

    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        for suffix, make in kinds.items():
            (root / suffix).mkdir()
            for number in range(options.files):
                (root / suffix / f"{number:04}.{suffix}").write_text(make(number))

        rows = []
        for label, text in {
            "16 writes": tiles(4, 4),
            "16 writes, 10^15 elements": tiles(4, 4, scale=500_000),
            "10,000 writes": tiles(100, 100),
        }.items():
            (root / "tiles.jscop").write_text(text)
            rows.append(time_formats(tool, label, root / "tiles.jscop", 1))
        rows.append(time_formats(tool, f"{options.files:,} files", root / "jscop", options.files))
        print_table("Report formats, against the time for JSON", ["input", *FORMATS], rows)

        print_table(
            f"A folder of {options.files:,} small files",
            ["kind", "one file", "-j1", "all cores", "gain from one run", "gain from all cores"],
            [time_folder(tool, root / suffix, options.files) for suffix in kinds],
        )


if __name__ == "__main__":
    main()
