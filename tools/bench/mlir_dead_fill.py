#!/usr/bin/env python3
"""Times kernels that zero their output first, with and without `polycover-dead-fill`.

Both versions go through the same lowering and are run in turn by one `mlir-runner -O3`.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from measure import argument_parser, duration, print_table, ratio

TOOLS = Path("/usr/lib/llvm-22")
LOWERING = ["--convert-linalg-to-loops", "--expand-strided-metadata", "--lower-affine"]
LOWERING += ["--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"]
ROUNDS = 15


class Kernel(NamedTuple):
    source: str
    target: str
    body: str


def copy_into(source: str, target: str, name: str, offsets: str, sizes: str, layout: str) -> str:
    part = f"{source[:-1]}, strided<{layout}>>"
    strides = ", ".join("1" for _ in sizes.split(","))
    return f"""
      %{name} = memref.subview %out[{offsets}] [{sizes}] [{strides}] : {target} to {part}
      linalg.copy ins(%in : {source}) outs(%{name} : {part})"""


def concatenation() -> Kernel:
    source, target = "memref<4096x2048xf32>", "memref<4096x4096xf32>"
    left = copy_into(source, target, "a", "0, 0", "4096, 2048", "[4096, 1]")
    right = copy_into(source, target, "b", "0, 2048", "4096, 2048", "[4096, 1], offset: 2048")
    return Kernel(source, target, left + right)


def padding() -> Kernel:
    source, target = "memref<64x512x512xf32>", "memref<64x514x514xf32>"
    layout = "[264196, 514, 1], offset: 515"
    return Kernel(source, target, copy_into(source, target, "a", "0, 1, 1", "64, 512, 512", layout))


def gathered(source: str, target: str, subscripts: str) -> Kernel:
    loops = ", ".join("abcde"[: target.count("x")])
    kinds = ", ".join(['"parallel"'] * target.count("x"))
    maps = f"affine_map<({loops}) -> ({subscripts})>, affine_map<({loops}) -> ({loops})>"
    body = f"""
      linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
          ins(%in : {source}) outs(%out : {target}) {{
      ^bb0(%x: f32, %old: f32):
        linalg.yield %x : f32
      }}"""
    return Kernel(source, target, body)


def packing() -> Kernel:
    """Panels of 64 columns, of which the last is only partly used."""
    source, target = "memref<4096x4000xf32>", "memref<63x4096x64xf32>"
    body = f"""
      affine.for %p = 0 to 63 {{
        affine.for %i = 0 to 4096 {{
          affine.for %j = 0 to min affine_map<(p) -> (64, 4000 - p * 64)>(%p) {{
            %x = affine.load %in[%i, %p * 64 + %j] : {source}
            affine.store %x, %out[%p, %i, %j] : {target}
          }}
        }}
      }}"""
    return Kernel(source, target, body)


KERNELS = {
    "concatenation": concatenation(),
    "padding": padding(),
    "im2col": gathered("memref<32x258x258xf32>", "memref<32x3x3x256x256xf32>", "a, b + d, c + e"),
    "packing": packing(),
    "transposition": gathered("memref<256x256x256xf32>", "memref<256x256x256xf32>", "b, a, c"),
}


def run(*command: object, text: str) -> str:
    done = subprocess.run(list(map(str, command)), input=text, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout


def program(kernel: Kernel, build: Path) -> str:
    source, target, body = kernel
    before = f"""
    func.func @before(%in: {source}, %out: {target} {{llvm.noalias}}) attributes {{no_inline}} {{
      %zero = arith.constant 0.0 : f32
      linalg.fill ins(%zero : f32) outs(%out : {target}){body}
      return
    }}"""
    rewritten = run(
        TOOLS / "bin/mlir-opt",
        f"--load-pass-plugin={build}/lib/PolyCoverMLIR.so",
        "--pass-pipeline=builtin.module(polycover-dead-fill)",
        "--mlir-print-local-scope",
        text=before,
    )
    after = rewritten.strip().removeprefix("module {").removesuffix("}")
    calls = "".join(
        f"""
        linalg.fill ins(%poison : f32) outs(%out : {target})
        %start_{name} = func.call @rtclock() : () -> f64
        func.call @{name}(%in, %out) : ({source}, {target}) -> ()
        %end_{name} = func.call @rtclock() : () -> f64
        %time_{name} = arith.subf %end_{name}, %start_{name} : f64
        vector.print %time_{name} : f64
        linalg.fill ins(%zero : f32) outs(%least : memref<f32>)
        linalg.reduce {{ arith.minimumf }} ins(%out : {target}) outs(%least : memref<f32>)
            dimensions = {list(range(target.count("x")))}
        %least_{name} = memref.load %least[] : memref<f32>
        vector.print %least_{name} : f32"""
        for name in ("before", "after")
    )
    return f"""{before}{after.replace("@before", "@after")}
    func.func private @rtclock() -> f64
    func.func @main() {{
      %zero = arith.constant 0.0 : f32
      %one = arith.constant 1.0 : f32
      %poison = arith.constant -1.0 : f32
      %in = memref.alloc() : {source}
      %out = memref.alloc() : {target}
      %least = memref.alloc() : memref<f32>
      linalg.fill ins(%one : f32) outs(%in : {source})
      affine.for %round = 0 to {ROUNDS} {{{calls}
      }}
      return
    }}"""


def main() -> None:
    build = argument_parser(__doc__).parse_args().build
    rows = []
    for name, kernel in KERNELS.items():
        output = run(
            TOOLS / "bin/mlir-runner",
            "-O3",
            "--entry-point-result=void",
            f"--shared-libs={TOOLS}/lib/libmlir_c_runner_utils.so.22.1",
            text=run(TOOLS / "bin/mlir-opt", *LOWERING, text=program(kernel, build)),
        )
        numbers = [float(word) for word in re.split(r"\s+", output.strip())]
        if any(numbers[1::2]):
            sys.exit(f"{name}: an element of the output was left unwritten")
        before, after = min(numbers[0::4]), min(numbers[2::4])
        rows.append([name, duration(before), duration(after), ratio(before / after)])
    print_table("MLIR: dead fills", ["kernel", "before", "after", "speed-up"], rows)


if __name__ == "__main__":
    main()
