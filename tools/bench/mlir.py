#!/usr/bin/env python3
"""Times polycover on MLIR against what mlir-opt takes to parse, verify and print the same file."""

import json
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import argument_parser, duration, fastest, print_table, ratio

MLIR_OPT = "mlir-opt-22"


def dense(*sizes: object, kind: str = "memref") -> str:
    return f"{kind}<{'x'.join(map(str, sizes))}xf32>"


def strided(sizes: list[object], row: int, offset: object) -> str:
    return f"{dense(*sizes)[:-1]}, strided<[{row}, 1], offset: {offset}>>"


def elementwise(kind: str, source: str, target: str, result: str = "") -> str:
    return f"""linalg.generic
      {{indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}}
      ins({source} : {kind}) outs({target} : {kind}) {{
  ^bb0(%x: f32, %old: f32):
    %square = arith.mulf %x, %x : f32
    %sum = arith.addf %square, %v : f32
    linalg.yield %sum : f32
  }}{result}"""


def concatenation(h: int, w: int, k: int) -> str:
    whole, top, bottom = dense(h + k, w), strided([h, w], w, 0), strided([k, w], w, h * w)
    return f"""(%a: {dense(h, w)}, %b: {dense(k, w)}) -> {whole} {{
  %out = memref.alloc() : {whole}
  %top = memref.subview %out[0, 0] [{h}, {w}] [1, 1] : {whole} to {top}
  %bottom = memref.subview %out[{h}, 0] [{k}, {w}] [1, 1] : {whole} to {bottom}
  linalg.copy ins(%a : {dense(h, w)}) outs(%top : {top})
  linalg.copy ins(%b : {dense(k, w)}) outs(%bottom : {bottom})
  return %out : {whole}
}}"""


def product(h: int, w: int, k: int) -> str:
    a, b, c = (dense(*sizes, kind="tensor") for sizes in ((h, k), (k, w), (h, w)))
    return f"""(%a: {a}, %b: {b}, %v: f32) -> {c} {{
  %zero = arith.constant 0.0 : f32
  %out = tensor.empty() : {c}
  %zeros = linalg.fill ins(%zero : f32) outs(%out : {c}) -> {c}
  %product = linalg.matmul ins(%a, %b : {a}, {b}) outs(%zeros : {c}) -> {c}
  %r = {elementwise(c, "%product", "%out", f" -> {c}")}
  return %r : {c}
}}"""


def tiles(h: int, w: int, k: int) -> str:
    whole, tile, step = dense("?", w), strided(["?", w], w, "?"), 4 << (h + k) % 4
    return f"""(%in: {whole}, %v: f32) -> {whole} {{
  %c0 = arith.constant 0 : index
  %step = arith.constant {step} : index
  %n = memref.dim %in, %c0 : {whole}
  %out = memref.alloc(%n) : {whole}
  scf.for %i = %c0 to %n step %step {{
    %rows = affine.min affine_map<(i)[n] -> ({step}, n - i)>(%i)[%n]
    %from = memref.subview %in[%i, 0] [%rows, {w}] [1, 1] : {whole} to {tile}
    %to = memref.subview %out[%i, 0] [%rows, {w}] [1, 1] : {whole} to {tile}
    {elementwise(tile, "%from", "%to")}
  }}
  return %out : {whole}
}}"""


def stencil(h: int, w: int, k: int) -> str:
    source, target = dense(h + 1, w + k), dense(h, w)
    return f"""(%in: {source}, %out: {target}) {{
  affine.for %i = 0 to {h} {{
    affine.for %j = 0 to {w} {{
      %a = affine.load %in[%i, %j] : {source}
      %b = affine.load %in[%i + 1, %j] : {source}
      %c = affine.load %in[%i, %j + {k}] : {source}
      %ab = arith.addf %a, %b : f32
      %abc = arith.addf %ab, %c : f32
      affine.store %abc, %out[%i, %j] : {target}
    }}
  }}
  return
}}"""


def vectors(h: int, w: int, k: int) -> str:
    whole, lanes = dense(h, 8 * w), "vector<8xf32>"
    return f"""(%in: {whole}, %pad: f32) -> {whole} {{
  %out = memref.alloc() : {whole}
  %scale = arith.constant dense<{k}.0> : {lanes}
  affine.for %i = 0 to {h} {{
    affine.for %j = 0 to {8 * w} step 8 {{
      %x = vector.transfer_read %in[%i, %j], %pad {{in_bounds = [true]}} : {whole}, {lanes}
      %y = arith.mulf %x, %scale : {lanes}
      vector.transfer_write %y, %out[%i, %j] {{in_bounds = [true]}} : {lanes}, {whole}
    }}
  }}
  return %out : {whole}
}}"""


KERNELS: list[Callable[[int, int, int], str]] = [concatenation, product, tiles, stencil, vectors]


def functions(count: int) -> str:
    """Five kinds of kernel in turn, each time with other sizes."""
    choose = random.Random(0)
    text = "#id = affine_map<(i, j) -> (i, j)>\n"
    for number in range(count):
        sizes = (choose.randrange(2, 1000) for _ in range(3))
        text += f"func.func @f{number}{KERNELS[number % len(KERNELS)](*sizes)}\n"
    return text


def subviews(count: int) -> str:
    """One function that fills a grid of tiles, in a random order."""
    columns = 50
    whole = dense(4 * count // columns, 8 * columns)
    text = f"func.func @grid(%v: f32) -> {whole} {{\n  %out = memref.alloc() : {whole}\n"
    for number in random.Random(0).sample(range(count), count):
        row, column = 4 * (number // columns), 8 * (number % columns)
        tile = strided([4, 8], 8 * columns, row * 8 * columns + column)
        text += f"  %t{number} = memref.subview %out[{row}, {column}] [4, 8] [1, 1]"
        text += f" : {whole} to {tile}\n  linalg.fill ins(%v : f32) outs(%t{number} : {tile})\n"
    return text + f"  return %out : {whole}\n}}\n"


def slices(count: int) -> str:
    """The same on a tensor, as one chain."""
    whole, row = dense(count, 8, kind="tensor"), "tensor<8xf32>"
    text = f"func.func @chain(%row: {row}) -> {whole} {{\n  %t0 = tensor.empty() : {whole}\n"
    for number, place in enumerate(random.Random(0).sample(range(count), count)):
        text += f"  %t{number + 1} = tensor.insert_slice %row into %t{number}"
        text += f"[{place}, 0] [1, 8] [1, 1] : {row} into {whole}\n"
    return text + f"  return %t{count} : {whole}\n}}\n"


def main() -> None:
    build = argument_parser(__doc__).parse_args().build
    inputs = {"1,000 functions": functions(1000)}
    for count in (500, 5000):
        inputs[f"{count:,} subviews"] = subviews(count)
    for count in (500, 5000):
        inputs[f"{count:,} inserted slices"] = slices(count)

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "input.mlir"
        for name, text in inputs.items():
            file.write_text(text)
            plugin = [f"--load-pass-plugin={build}/lib/PolyCoverMLIR.so"]
            plugin += ["--pass-pipeline=builtin.module(write-coverage{verdicts=false})"]
            plain, checked, in_opt, as_json = fastest(
                [MLIR_OPT, file],
                [build / "bin" / "polycover", file],
                [MLIR_OPT, *plugin, file],
                [build / "bin" / "polycover", "--format=json", file],
                statuses=[0],
            )
            verdicts = {
                array["coverage"]
                for unit in json.loads(as_json.output)["units"]
                for array in unit["arrays"]
            }
            if verdicts - {"read-only"} != {"full"}:
                sys.exit(f"{name}: all arrays should be full, not {verdicts}")
            times = [ratio(run.seconds / plain.seconds) for run in (checked, as_json, in_opt)]
            cpu = ratio(checked.cpu_seconds / plain.cpu_seconds)
            rows.append([name, duration(plain.seconds), *times, cpu])
    header = ["input", "mlir-opt", "polycover", "as JSON", "the plugin", "polycover, CPU time"]
    print_table("MLIR: time as a multiple of mlir-opt's", header, rows)


if __name__ == "__main__":
    main()
