"""Random C functions that each write one array, mostly right and sometimes not.

The generator does not know what its programs do: only running them tells. They
use the macros of Inputs/plain.h, which Inputs/recorded.h defines differently.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Optional, TypeVar

T = TypeVar("T")
Lines = list[str]
Visit = Callable[[str], Lines]  # What to do at an index.
Bulk = Optional[Callable[[str, str], Lines]]  # The same for a start and a count.
Way = Callable[[str, str, Visit, Bulk, int], Lines]

STRUCTS = "struct rgb { char r, g, b; };\nstruct padded { char c; int x; };\n"


@dataclass(frozen=True)
class Element:
    name: str
    size: int
    fields: tuple[str, ...] = ("",)
    padding: int = 0  # One bit for each byte.


ELEMENTS = [
    Element("char", 1),
    Element("short", 2),
    Element("int", 4),
    Element("int", 4),
    Element("float", 4),
    Element("double", 8),
    Element("struct rgb", 3, (".r", ".g", ".b")),
    Element("struct padded", 8, (".c", ".x"), 0b1110),
]


@dataclass(frozen=True)
class Program:
    """`name(n, m, d, src)`, or `name(n, m, d, src, array)` for a parameter."""

    name: str
    lines: Lines
    array: str
    storage: str  # returned, scratch, local, global or parameter
    element: Element
    rank: int
    size_type: str
    uses_data: bool
    features: frozenset[str]

    @property
    def is_fresh(self) -> bool:
        return self.storage in ("returned", "scratch", "local")


def block(head: str, body: Lines, tail: str = "}") -> Lines:
    return [f"{head} {{".strip(), *("  " + line for line in body), tail]


def plus(left: str, right: object) -> str:
    if str(right) == "0":
        return left
    return str(right) if left == "0" else f"({left} + {right})"


def minus(left: str, right: object) -> str:
    return left if str(right) == "0" else f"({left} - {right})"


class Generator:
    """Builds one program. Each `by_` method visits the indices from low to high."""

    # Whether loops may have steps that are not constant, or more than one entry.
    is_irregular = False

    def __init__(self, seed: int, storages: tuple[str, ...]) -> None:
        self.random = random.Random(seed)
        self.name = f"f{seed}"
        self.storage = self.pick(*storages)
        self.element = self.pick(*ELEMENTS)
        self.rank = self.pick(1, 1, 2)
        self.size_type = self.pick("int", "int", "int", "long", "size_t", "size_t", "unsigned")
        self.slip_rate = self.pick(0, 0.1, 0.1, 0.25)
        self.allows_data = self.chance(0.3)
        self.features: set[str] = set()
        self.helpers: Lines = []
        self.names = 0
        self.array = {"global": f"g{seed}", "parameter": f"out{self.rank}"}.get(self.storage, "a")
        self.is_flat = self.rank == 1 or self.storage not in ("local", "global")
        self.sizes = self.pick_sizes()

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def slip(self, right: T, *wrong: T) -> T:
        return self.pick(*wrong) if self.chance(self.slip_rate) else right

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def data(self, index: str = "") -> str:
        self.features.add("data")
        return f"d[{index} & 63]" if index else f"d[{self.random.randrange(4)}]"

    def pick_sizes(self) -> list[str]:
        if self.storage == "parameter":
            return ["n", "m"][: self.rank]
        if self.storage == "global" or self.chance(0.4 if self.storage == "local" else 0.1):
            return [str(self.pick(4, 7, 12, 16, 300 // self.rank**4)) for _ in range(self.rank)]
        if self.rank == 1:
            return [self.pick("n", "n", "n", "n", "(n + 1)", "(2 * n)")]
        return ["n", self.pick("m", "m", "m", "3", "8")]

    def counter(self) -> tuple[str, str]:
        """A type and a name."""
        kind = self.size_type
        if self.chance(0.1):
            kind = self.pick("int", "long", "unsigned", "size_t", "unsigned char", "short")
            self.features.add("mixed-counter")
        return kind, self.fresh("i")

    def cover(self, low: str, high: str, visit: Visit, bulk: Bulk, depth: int) -> Lines:
        ways: list[Way] = [self.by_loop, self.by_loop, self.by_loop]
        ways += [self.by_downward_loop, self.by_while, self.by_mirror]
        if depth > 0:
            ways += [self.by_tiles, self.by_unrolling, self.by_mask, self.by_strides] * 2
            ways += [self.by_halves, self.by_size_branch, self.by_guards, self.by_switch]
            ways += [self.by_break, self.by_grid, self.by_do_while, self.by_narrow_index]
        if depth > 0 and self.is_irregular:
            ways += [self.by_tiles_of_m, self.by_blocks_of_m, self.by_chunks] * 6 * (self.rank == 1)
            ways += [self.by_cursor, self.by_duffs_device, self.by_doubling, self.by_phases] * 3
        if bulk:
            ways += [self.by_bulk] * 2
        if self.allows_data:
            ways += [self.by_data_branch, self.by_data_guard, self.by_data_index]
        way = self.pick(*ways)
        self.features.add(way.__name__[3:])
        return way(low, high, visit, bulk, depth - 1)

    def by_loop(self, low: str, high: str, visit: Visit, _bulk: Bulk, _depth: int) -> Lines:
        kind, i = self.counter()
        test = self.slip(f"{i} < {high}", f"{i} <= {high}", f"{i} + 1 < {high}", f"{i} < n")
        step = self.slip(f"{i}++", f"{i} += 2")
        start = self.slip(low, plus(low, 1))
        return block(f"for ({kind} {i} = {start}; {test}; {step})", visit(i))

    def by_downward_loop(self, low: str, high: str, visit: Visit, _: Bulk, _depth: int) -> Lines:
        kind, i = self.counter()
        if kind in ("int", "long") and self.size_type in ("int", "long"):
            test = f"{i} {self.slip('>=', '>')} {low}"
            return block(f"for ({kind} {i} = {high} - 1; {test}; {i}--)", visit(i))
        if self.chance(0.5):
            return block(f"for ({kind} {i} = {high}; {i}-- > {low};)", visit(i))
        index = self.slip(f"({i} - 1)", i)
        return block(f"for ({kind} {i} = {high}; {i} > {low}; {i}--)", visit(index))

    def by_while(self, low: str, high: str, visit: Visit, _bulk: Bulk, _depth: int) -> Lines:
        kind, i = self.counter()
        loop = block(f"while ({i} < {high})", visit(i) + [f"{i}++;"])
        return [f"{kind} {i} = {low};"] + loop

    def by_do_while(self, low: str, high: str, visit: Visit, _bulk: Bulk, _depth: int) -> Lines:
        kind, i = self.counter()
        loop = block("do", visit(i), f"}} while (++{i} < {high});")
        return [f"{kind} {i} = {low};"] + block(self.slip(f"if ({i} < {high})", ""), loop)

    def by_mirror(self, low: str, high: str, visit: Visit, _bulk: Bulk, depth: int) -> Lines:
        last = self.slip(minus(plus(low, high), 1), plus(low, high))
        return self.by_loop(low, high, lambda i: visit(minus(last, i)), None, depth)

    def by_bulk(self, low: str, high: str, _visit: Visit, bulk: Bulk, _depth: int) -> Lines:
        assert bulk
        lines = bulk(low, minus(high, low))
        return lines if low == "0" and high in self.sizes else block(f"if ({low} < {high})", lines)

    def by_tiles(self, low: str, high: str, visit: Visit, bulk: Bulk, depth: int) -> Lines:
        kind, t = self.counter()
        size, end = self.pick(2, 3, 4, 8), self.fresh("end")
        limit = self.slip(f"{t} + {size} < {high} ? {t} + {size} : {high}", f"{t} + {size}")
        test = self.slip(f"{t} < {high}", f"{t} + {size} <= {high}")
        body = [f"{kind} {end} = {limit};"] + self.cover(t, end, visit, bulk, depth)
        step = self.slip(size, size + 1, size - 1)
        return block(f"for ({kind} {t} = {low}; {test}; {t} += {step})", body)

    def by_grid(self, low: str, high: str, visit: Visit, _bulk: Bulk, _depth: int) -> Lines:
        size, count = self.pick(2, 4, 5), minus(high, low)
        groups = self.slip(f"({count} + {size - 1}) / {size}", f"{count} / {size}")
        return self.grid(groups, str(size), low, high, visit)

    def by_tiles_of_m(self, low: str, high: str, visit: Visit, bulk: Bulk, depth: int) -> Lines:
        kind, t = self.counter()
        end, size = self.fresh("end"), self.slip("m", "(m - 1)", "(m + 1)")
        clipped = self.chance(0.5)
        limit = f"{t} + {size} < {high} ? {t} + {size} : {high}" if clipped else f"{t} + {size}"
        test = f"{t} < {high}" if self.slip(clipped, not clipped) else f"{t} + m <= {high}"
        body = [f"{kind} {end} = {limit};"] + self.cover(t, end, visit, bulk, depth)
        lines = [f"{kind} {t} = {low};"] + block(f"for (; {test}; {t} += m)", body)
        if not clipped and self.chance(0.7):
            lines += self.by_loop(t, high, visit, None, 0)
        return block("if (m > 0)", lines) + block("else", self.by_loop(low, high, visit, None, 0))

    def grid(self, groups: str, size: str, low: str, high: str, visit: Visit) -> Lines:
        def lane(group: str, offset: str) -> Lines:
            index = plus(low, f"{group} * {size} + {offset}")
            return block(self.slip(f"if ({index} < {high})", ""), visit(f"({index})"))

        def lanes(group: str) -> Lines:
            return self.by_loop("0", size, lambda offset: lane(group, offset), None, 0)

        return self.by_loop("0", groups, lanes, None, 0)

    def by_blocks_of_m(self, low: str, high: str, visit: Visit, _: Bulk, _depth: int) -> Lines:
        count = minus(high, low)
        groups = self.slip(f"({count} + m - 1) / m", f"{count} / m")
        return ["if (m < 1) abort();"] + self.grid(groups, "m", low, high, visit)

    def by_chunks(self, low: str, high: str, visit: Visit, _bulk: Bulk, _depth: int) -> Lines:
        count, chunk = minus(high, low), self.fresh("chunk")
        size = self.slip(f"({count} + m - 1) / m", f"{count} / m")
        lines = ["if (m < 1) abort();", f"{self.size_type} {chunk} = {size};"]
        return lines + self.grid("m", chunk, low, high, visit)

    def by_cursor(self, low: str, high: str, visit: Visit, _bulk: Bulk, _depth: int) -> Lines:
        """The counter lives in memory."""
        kind, name = self.counter()
        at = f"{name}[0]"
        start = [f"{kind} {name}[1];", f"{at} = {low};"]
        start += [f"if ({self.size_test()}) {at} = {self.slip(low, plus(low, 1))};"]
        return start + block(f"while ({at} < {high})", visit(at) + [f"{at}++;"])

    def by_duffs_device(self, low: str, high: str, visit: Visit, _: Bulk, _depth: int) -> Lines:
        kind, i = self.counter()
        step = visit(i) + [f"{i}++;"]
        arms = [*block("", step), "case 2:;", *visit(i), f"{i}++;"]
        arms += [self.slip("case 1:;", "case 3:;"), *visit(i), f"{i}++;"]
        loop = block("case 0: do", arms, f"}} while ({i} < {high});")
        switch = block(f"switch ({minus(high, low)} % 3)", loop)
        return [f"{kind} {i} = {low};"] + block(self.slip(f"if ({low} < {high})", ""), switch)

    def by_doubling(self, low: str, high: str, visit: Visit, bulk: Bulk, depth: int) -> Lines:
        length, whole = self.fresh("length"), self.slip(8, 4, 16)
        part = self.by_loop(plus(low, length), plus(low, f"2 * {length}"), visit, None, depth)
        stages = block(f"for (int {length} = 1; {length} < {whole}; {length} *= 2)", part)
        start = visit(low) + stages + self.cover(plus(low, 8), high, visit, bulk, 0)
        otherwise = block("else", self.by_loop(low, high, visit, None, 0))
        return block(f"if ({plus(low, 8)} <= {high})", start) + otherwise

    def by_phases(self, low: str, high: str, visit: Visit, _bulk: Bulk, _depth: int) -> Lines:
        """The first indices come from a table."""
        table, phase = self.fresh("table"), self.fresh("phase")
        order = self.slip("2, 0, 1", "2, 0, 0", "3, 0, 1")
        kind, i = self.counter()
        head = f"for ({kind} {i} = {plus(low, f'{table}[{phase}]')}; {i} < {high}; {i} += 3)"
        lines = [f"{self.pick('static const ', 'static ', '')}int {table}[3] = {{{order}}};"]
        body = block(head, visit(i))
        return lines + block(f"for (int {phase} = 0; {phase} < 3; {phase}++)", body)

    def by_unrolling(self, low: str, high: str, visit: Visit, _bulk: Bulk, _depth: int) -> Lines:
        kind, i = self.counter()
        factor = self.pick(2, 3, 4)
        test = self.slip(f"{i} + {factor} <= {high}", f"{i} < {high}")
        body = [line for lane in range(factor) for line in visit(plus(i, self.slip(lane, 0)))]
        rest = block(f"for (; {i} < {high}; {i}++)", visit(i))
        main = block(f"for (; {test}; {i} += {factor})", body)
        return [f"{kind} {i} = {low};"] + main + (rest if self.chance(0.75) else [])

    def by_mask(self, low: str, high: str, visit: Visit, bulk: Bulk, depth: int) -> Lines:
        size, count, middle = self.pick(2, 4, 8), minus(high, low), self.fresh("middle")
        whole = self.pick(
            f"({count} & ~{size - 1})",
            f"({count} / {size} * {size})",
            f"({count} - {count} % {size})",
        )
        lines = [f"{self.size_type} {middle} = {plus(low, whole)};"]
        lines += self.cover(low, middle, visit, bulk, depth)
        return lines + (self.cover(middle, high, visit, bulk, 0) if self.chance(0.7) else [])

    def by_strides(self, low: str, high: str, visit: Visit, _bulk: Bulk, _depth: int) -> Lines:
        stride, lines = self.pick(2, 2, 3), []
        for phase in range(stride):
            kind, i = self.counter()
            start = plus(low, self.slip(phase, phase + 1))
            lines += block(f"for ({kind} {i} = {start}; {i} < {high}; {i} += {stride})", visit(i))
        return lines

    def by_halves(self, low: str, high: str, visit: Visit, bulk: Bulk, depth: int) -> Lines:
        middle, border = self.fresh("middle"), plus(low, self.pick(1, 2, 5))
        place = self.pick(
            plus(low, f"{minus(high, low)} / {self.pick(2, 3)}"),
            plus(low, f"({minus(high, low)} >> 1)"),
            f"{border} < {high} ? {border} : {high}",
        )
        parts = [
            self.cover(low, middle, visit, bulk, depth),
            self.cover(self.slip(middle, plus(middle, 1)), high, visit, bulk, depth),
        ]
        self.random.shuffle(parts)
        return [f"{self.size_type} {middle} = {place};"] + parts[0] + parts[1]

    def size_test(self) -> str:
        name = self.pick("n", "m") if self.rank == 2 else "n"
        return name + self.pick(" > 4", " < 3", " == 5", " % 2", " % 4 == 0", " & 2", " >= 9")

    def branch(self, test: str, make_arm: Callable[[], Lines]) -> Lines:
        otherwise = block("else", make_arm()) if self.chance(0.8) else []
        return block(f"if ({test})", make_arm()) + otherwise

    def by_size_branch(self, low: str, high: str, visit: Visit, bulk: Bulk, depth: int) -> Lines:
        return self.branch(self.size_test(), lambda: self.cover(low, high, visit, bulk, depth))

    def by_guards(self, low: str, high: str, visit: Visit, _bulk: Bulk, depth: int) -> Lines:
        def guarded(i: str) -> Lines:
            test = self.pick(f"{i} % 3", f"{i} & 1", f"{i} == {low} || {i} + 1 == {high}",
                             f"{i} > 1 && {i} < 6", f"2 * {i} < n")
            if self.chance(0.2):
                return [f"if ({test}) continue;"] + visit(i)
            return self.branch(test, lambda: visit(i))

        return self.by_loop(low, high, guarded, None, depth)

    def by_switch(self, low: str, high: str, visit: Visit, _bulk: Bulk, depth: int) -> Lines:
        def dispatch(i: str) -> Lines:
            arms: Lines = []
            for label in ("case 0:", "case 1:", self.slip("default:", "case 2:")):
                arms += block(label, visit(i) + self.slip(["break;"], []))
            return block(f"switch ({i} % {self.pick(3, 4)})", arms)

        return self.by_loop(low, high, dispatch, None, depth)

    def by_break(self, low: str, high: str, visit: Visit, _bulk: Bulk, _depth: int) -> Lines:
        kind, i = self.counter()
        stops = [f"if ({i} >= {high}) break;"] + self.pick([], [], [f"if ({i} == 6) break;"])
        return block(f"for ({kind} {i} = {low};; {i}++)", stops + visit(i))

    def by_narrow_index(self, low: str, high: str, visit: Visit, _: Bulk, depth: int) -> Lines:
        kind = self.pick("unsigned char", "unsigned char", "signed char", "unsigned short")
        return self.by_loop(low, high, lambda i: visit(f"(({kind}){i})"), None, depth)

    def by_data_branch(self, low: str, high: str, visit: Visit, bulk: Bulk, depth: int) -> Lines:
        return self.branch(self.data(), lambda: self.cover(low, high, visit, bulk, min(depth, 0)))

    def by_data_guard(self, low: str, high: str, visit: Visit, _bulk: Bulk, depth: int) -> Lines:
        def guarded(i: str) -> Lines:
            if self.chance(0.2):
                return [f"if ({self.data(i)}) {self.pick('break', 'continue')};"] + visit(i)
            return self.branch(self.data(i), lambda: visit(i))

        return self.by_loop(low, high, guarded, None, depth)

    def by_data_index(self, low: str, high: str, visit: Visit, _bulk: Bulk, depth: int) -> Lines:
        if self.chance(0.5):
            return self.by_loop(plus(low, self.data()), high, visit, None, depth)
        return self.by_loop(
            low, high, lambda i: visit(f"({self.data(i)} ? {i} : {low})"), None, depth
        )

    def store(self, place: str) -> Lines:
        values = ["7", "n", "src[0]", "0"]
        fields = self.slip(self.element.fields, self.element.fields[:-1] or ("",))
        return [f"STORE({place}{field}, {self.pick(*values)});" for field in fields]

    def load(self, place: str) -> Lines:
        return [f"total += LOAD({place}{self.pick(*self.element.fields)});"]

    def update(self, place: str) -> Lines:
        place += self.pick(*self.element.fields)
        return [f"STORE({place}, LOAD({place}) + 1);"]

    def bulk_store(self, start: str, count: str) -> Lines:
        """Writes `count` elements from the pointer `start`."""
        element = self.element.name
        size = self.slip(f"{count} * sizeof({element})", count, f"{count} * 2")
        way = self.pick("memset", "memset", "memcpy", "pointer-loop", "helper")
        self.features.add(way)
        if way == "memset":
            return [f"memset({start}, {self.pick(0, 1)}, {size});"]
        if way == "memcpy":
            return [f"memcpy({start}, src, {size});"]
        if way == "helper":
            name = self.fresh(f"{self.name}_part")
            body = self.cover("0", "count", lambda i: self.store(f"to[{i}]"), None, 0)
            head = f"static void {name}({element} *to, {self.size_type} count, {self.signature()})"
            self.helpers += block(head, body)
            return [f"{name}({start}, {count}, n, m, d, src);"]
        p = self.fresh("p")
        test = f"{p} {self.pick('<', '!=')} {start} + {count}"
        return block(f"for ({element} *{p} = {start}; {test}; {p}++)", self.store(f"{p}[0]"))

    def sweep(self, act: Visit, writes_all: bool, depth: int) -> Lines:
        """Does `act` to the whole array, or to most of it."""
        array, lines = self.array, []
        if self.is_flat and self.chance(0.15):
            self.features.add("alias")
            array = self.fresh("q")
            other = f"({self.element.name} *)src"
            choice = self.allows_data and self.chance(0.3)
            source = f"{self.data()} ? {self.array} : {other}" if choice else self.array
            lines = [f"{self.element.name} *{array} = {source};"]

        def line(place: Callable[[str], str], size: str, depth: int) -> Lines:
            def bulk(low: str, count: str) -> Lines:
                return self.bulk_store(f"&{place(low)}", count)

            low, high = self.pick(*[("0", size)] * 8, ("1", size), ("0", f"{size} / 2"))
            at_once = bulk if writes_all else None
            return self.cover(low, high, lambda i: act(place(i)), at_once, depth)

        if self.rank == 1:
            return lines + line(lambda i: f"{array}[{i}]", self.sizes[0], depth)
        rows, columns = self.sizes
        if self.is_flat and self.chance(0.1):
            self.features.add("flat-sweep")
            return lines + line(lambda i: f"{array}[{i}]", f"({rows} * {columns})", 0)
        pitch = self.slip(columns, rows, plus(columns, 1))

        def at(i: str, j: str) -> str:
            return f"{array}[{i} * {pitch} + {j}]" if self.is_flat else f"AT({array}, {i}, {j})"

        def row(i: str) -> Lines:
            return line(lambda j: at(i, j), columns, depth - outer_depth)

        def column(j: str) -> Lines:
            return self.cover("0", rows, lambda i: act(at(i, j)), None, depth - outer_depth)

        outer_depth = self.pick(0, depth)
        if self.chance(0.25):
            return lines + self.cover("0", columns, column, None, outer_depth)
        return lines + self.cover("0", rows, row, None, outer_depth)

    def signature(self) -> str:
        return f"{self.size_type} n, {self.size_type} m, const int *d, const char *src"

    def count(self) -> str:
        return " * ".join(self.sizes)

    def allocation(self, zeroed: bool) -> Lines:
        element, array = self.element.name, self.array
        if self.storage == "local":
            return [f"LOCAL{'2' * (self.rank - 1)}({element}, a, {', '.join(self.sizes)});"]
        if self.storage == "global":
            sizes = ", ".join(self.sizes)
            self.helpers += [f"GLOBAL{'2' * (self.rank - 1)}({element}, {array}, {sizes});"]
            return [f"EXISTS({array}, {self.sizes[0]});"]
        if self.storage == "parameter":
            return [f"EXISTS({array}, {self.count()});"]
        count = self.pick("", "(size_t)") + self.count()
        call = f"calloc({count}, sizeof *a)" if zeroed else f"malloc({count} * sizeof *a)"
        return [f"{element} *a = {call};"] + self.pick([], ["if (!a) return 0;"])

    def ending(self) -> str:
        return {
            "returned": "return a;",
            "scratch": "free(a); return 0;",
            "local": "consume(a); return 0;",
        }.get(self.storage, "return 0;")

    def early_exit(self) -> Lines:
        self.features.add("early-exit")
        test = self.data() if self.allows_data and self.chance(0.5) else self.size_test()
        abandon = ["free(a); return 0;"] if self.storage == "returned" else []
        return [f"if ({test}) {{ {self.pick(self.ending(), 'abort();', *abandon)} }}"]

    def phase(self, is_first: bool) -> Lines:
        act = self.store if is_first else self.pick(self.store, self.store, self.load, self.update)
        depth = self.pick(0, 1, 1, 1, 2) if is_first else self.pick(0, 0, 1)
        lines = self.sweep(act, act == self.store, depth)
        return (self.early_exit() if self.chance(0.1) else []) + lines

    def body(self) -> Lines:
        lines = self.allocation(zeroed=self.chance(0.1))
        for index in range(self.pick(1, 1, 1, 2, 2, 3)):
            lines += self.phase(is_first=index == 0)
        return lines

    def program(self) -> Program:
        refusal = [f"if ({self.size_test()}) return 0;"] if self.chance(0.1) else []
        is_allocated = self.storage in ("returned", "scratch", "local")
        body = (refusal if is_allocated else []) + self.body() + [self.ending()]
        output = f", {self.element.name} *{self.array}" if self.storage == "parameter" else ""
        function = block(f"{self.element.name} *{self.name}({self.signature()}{output})", body)
        return Program(
            name=self.name,
            lines=self.helpers + function,
            array=self.array,
            storage=self.storage,
            element=self.element,
            rank=self.rank,
            size_type=self.size_type,
            uses_data="data" in self.features,
            features=frozenset(self.features),
        )


class IrregularGenerator(Generator):
    is_irregular = True


STORAGES = ("returned",) * 5 + ("scratch", "local", "local", "global", "parameter")


def generate(seed: int) -> Program:
    return Generator(seed, STORAGES).program()


def generate_irregular(seed: int) -> Program:
    return IrregularGenerator(seed, STORAGES).program()
