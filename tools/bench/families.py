"""Families of JSCoP files whose many writes cover one array."""

import json
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product


@dataclass
class Nest:
    """One loop nest, which writes A[element] and may first read A[source]."""

    loops: str
    domain: str
    element: str
    source: str = ""


@dataclass
class Workload:
    sizes: list[object]
    nests: list[Nest]
    parameters: str = ""
    # Nests that run after all others, in this order.
    later: list[Nest] = field(default_factory=list)


# Takes the number of writes and a factor for the array's size.
Family = Callable[[int, int], Workload]


def span(variable: str, index: int, length: int) -> str:
    return f"{index * length} <= {variable} < {(index + 1) * length}"


def block(names: str, lengths: list[int], writes: int) -> Workload:
    count = round(writes ** (1 / len(names)))
    loops = ", ".join(names)
    nests = [
        Nest(loops, " and ".join(map(span, names, place, lengths)), loops)
        for place in product(range(count), repeat=len(names))
    ]
    return Workload([count * length for length in lengths], nests)


def grid(writes: int, scale: int) -> Workload:
    """Equal rectangles."""
    return block("ij", [24 * scale, 40], writes)


def kdtree(writes: int, scale: int) -> Workload:
    """Boxes of all shapes, from random cuts through a volume."""
    dice = random.Random(writes)
    sizes = [4096, 4096, 512]
    boxes = [[range(size) for size in sizes]]
    while len(boxes) < writes:
        chosen, axis = dice.randrange(len(boxes)), dice.randrange(3)
        whole = boxes[chosen][axis]
        if len(whole) > 1:
            cut = dice.randrange(1, len(whole))
            boxes.append(list(boxes[chosen]))
            boxes[chosen][axis], boxes[-1][axis] = whole[:cut], whole[cut:]
    scales = [scale, 1, 1]
    domains = [
        " and ".join(
            f"{side.start * factor} <= {name} < {side.stop * factor}"
            for name, side, factor in zip("ijk", box, scales)
        )
        for box in boxes
    ]
    nests = [Nest("i, j, k", domain, "i, j, k") for domain in domains]
    return Workload([size * factor for size, factor in zip(sizes, scales)], nests)


def strided(writes: int, scale: int) -> Workload:
    """Each write has one pair of residues."""
    step = math.isqrt(writes)
    domain = f"0 <= i < {64 * scale} and 0 <= j < 48"
    nests = [
        Nest("i, j", domain, f"{step}i + {row}, {step}j + {column}")
        for row, column in product(range(step), repeat=2)
    ]
    return Workload([64 * scale * step, 48 * step], nests)


def unrolled(writes: int, _: int) -> Workload:
    """The lanes of an unrolled loop, and its remainder."""
    whole = f"i >= 0 and {writes}i + {writes} <= N"
    nests = [Nest("i", whole, f"{writes}i + {lane}") for lane in range(writes)]
    return Workload(["N"], nests + [Nest("i", f"{writes}*floor(N/{writes}) <= i < N", "i")], "N")


def bands(writes: int, scale: int) -> Workload:
    """Bands of rows, split at the diagonal, with a run-time width."""
    nests = [
        Nest("i, j", f"{span('i', band, 8 * scale)} and 0 <= j < N and {side}", "i, j")
        for band, side in product(range(writes // 2), ["j <= i", "j > i"])
    ]
    return Workload([8 * scale * (writes // 2), "N"], nests, "N")


def blocks4d(writes: int, scale: int) -> Workload:
    """Equal boxes in four dimensions."""
    return block("ncij", [2 * scale, 3, 16, 8], writes)


def flat(writes: int, scale: int) -> Workload:
    """Rectangles of a matrix that is stored in one dimension."""
    tiles = block("ij", [16 * scale, 12], writes)
    rows, columns = map(int, map(str, tiles.sizes))
    for nest in tiles.nests:
        nest.element = f"{columns}i + j"
    return Workload([rows * columns], tiles.nests)


def flat3d(writes: int, scale: int) -> Workload:
    """Boxes of a volume that is stored in one dimension."""
    tiles = block("ijk", [4 * scale, 6, 8], writes)
    planes, rows, columns = map(int, map(str, tiles.sizes))
    for nest in tiles.nests:
        nest.element = f"{rows * columns}i + {columns}j + k"
    return Workload([planes * rows * columns], tiles.nests)


def interlaced(writes: int, _: int) -> Workload:
    """Residue classes of many different strides."""
    dice = random.Random(writes)
    classes = [(1, 0)]
    while len(classes) < writes:
        stride, residue = classes.pop(dice.randrange(len(classes)))
        parts = dice.choice([2, 2, 3]) if stride < 10**9 else 1
        classes += [(stride * parts, residue + stride * part) for part in range(parts)]
    subscripts = [f"{stride}i + {residue}" for stride, residue in classes]
    return Workload(["N"], [Nest("i", f"i >= 0 and {x} < N", x) for x in subscripts], "N")


def skewed(writes: int, scale: int) -> Workload:
    """Parallelograms, clipped to the array."""
    count, edge = math.isqrt(writes), 16 * scale
    size = count * edge
    nests = [
        Nest("i, j", f"{span('i', row, edge)} and {span('i + j', wave, edge)}"
             f" and 0 <= j < {size}", "i, j")
        for row in range(count)
        for wave in range(row, row + count + 1)
    ]
    return Workload([size, size], nests)


def concatenated(writes: int, _: int) -> Workload:
    """Parts of a run-time length, end to end."""
    nests = [Nest("i", "0 <= i < N", f"{part}N + i") for part in range(writes)]
    return Workload([f"{writes}N"], nests, "N")


def halo(writes: int, scale: int) -> Workload:
    """Rectangles that overlap their neighbours by two columns."""
    tiles = block("ij", [24 * scale, 40], writes)
    for nest in tiles.nests:
        nest.loops += ", h"
        nest.domain += f" and 0 <= h <= 2 and j + h < {tiles.sizes[1]}"
        nest.element = "i, j + h"
    return tiles


def updated(writes: int, scale: int) -> Workload:
    """Rectangles that are written, then read and written again."""
    tiles = block("ij", [24 * scale, 40], writes // 2)
    tiles.later = [Nest(n.loops, n.domain, n.element, n.element) for n in tiles.nests]
    return tiles


TARGET_FAMILIES: list[Family] = [grid, kdtree, strided, unrolled, bands]
OTHER_FAMILIES: list[Family] = [
    blocks4d, flat, flat3d, interlaced, skewed, concatenated, halo, updated,
]


def jscop(family: Family, writes: int, *, holes: bool = False, scale: int = 1) -> str:
    """The file's text. With holes, one write in a hundred is left out."""
    work = family(writes, scale)
    random.Random(0).shuffle(work.nests)
    if holes:
        dropped = work.nests[: max(1, len(work.nests) // 100)]
        del work.nests[: len(dropped)]
        gone = {nest.domain for nest in dropped}
        work.later = [nest for nest in work.later if nest.domain not in gone]

    prefix = f"[{work.parameters}] -> " if work.parameters else ""
    statements = []
    for number, nest in enumerate(work.nests + work.later):
        start = f"{prefix}{{ S{number}[{nest.loops}]"
        accesses = [("read", nest.source)] * bool(nest.source) + [("write", nest.element)]
        statements.append({
            "name": f"S{number}",
            "domain": f"{start} : {nest.domain} }}",
            "schedule": f"{start} -> [{number}, {nest.loops}] }}",
            "accesses": [
                {"kind": kind, "relation": f"{start} -> A[{element}] }}"}
                for kind, element in accesses
            ],
        })
    array = {"name": "A", "sizes": list(map(str, work.sizes)), "type": "float"}
    return json.dumps({
        "name": family.__name__,
        "context": f"{prefix}{{ : {work.parameters and work.parameters + ' >= 1'} }}",
        "arrays": [array | {"allocation": "heap"} if work.later else array],
        "statements": statements,
    }, indent=1)
