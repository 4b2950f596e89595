"""Random functions of two sizes, n and m, that fill the array `out`.

A program covers its array by construction: each step cuts a view into parts, or gives it another
shape, until a part is written. Now and then a step makes a mistake. Lines that start with `//run `
are switched on only in the copy that is run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .builder import Body, Builder, Purpose, View, affine_map, dims

DECLARATIONS = """
func.func private @coin() -> i64
func.func private @show(memref<*xf32>)
"""


@dataclass(frozen=True)
class Program:
    number: int
    text: str
    is_tensor: bool
    in_bytes: bool
    uses_data: bool

    @property
    def name(self) -> str:
        return f"f{self.number}"


class Generator(Builder):
    # Writes and reads

    def fill(self, view: View) -> View:
        value = self.constant()
        return self.update(view, f"linalg.fill ins({value} : f32) outs({self.typed(view)})")

    def generic(self, view: View) -> View:
        """Its loops come in any order, and one more of them may add to the output."""
        extra = self.random.random() < 0.3
        loops = view.rank + extra
        order = self.random.sample(dims(loops), loops)
        sizes = self.sizes(view) + [self.random.choice(["%m", self.index(2)])] * extra
        source = self.fill(self.allocate(sizes))
        kinds = ["parallel"] * loops
        if extra and not (self.may_stray and self.errs()):
            kinds[int(order[-1][1:])] = "reduction"
        adds = extra or self.errs()
        if adds and not self.errs():
            view = self.fill(view)
        maps = f"{affine_map(loops, order)}, {affine_map(loops, order[:view.rank])}"
        new, old, total = self.fresh(), self.fresh(), self.fresh()
        body = f"{total} = arith.addf {new}, {old if adds else new} : f32"
        iterators = ", ".join(f'"{kind}"' for kind in kinds)
        return self.update(
            view,
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}} "
            + f"ins({self.typed(source)}) outs({self.typed(view)}) "
            + f"{{ ^bb0({new}: f32, {old}: f32): {body} linalg.yield {total} : f32 }}",
        )

    def copy(self, view: View) -> View:
        source = self.fill(self.allocate(self.sizes(view)))
        if self.is_tensor or self.random.random() < 0.5:
            operands = f"ins({self.typed(source)}) outs({self.typed(view)})"
            return self.update(view, f"linalg.copy {operands}")
        kind = self.type(view.rank)
        return self.update(view, f"memref.copy {source.value}, {view.value} : {kind} to {kind}")

    def each_element(self, view: View, visit: Callable[[View, str], View]) -> View:
        sizes = self.sizes(view)

        def nest(inner: View, subscripts: list[str]) -> View:
            if len(subscripts) == view.rank:
                return visit(inner, ", ".join(subscripts))
            size = end = sizes[len(subscripts)]
            if self.errs():
                end = self.apply(f"a + {self.random.choice([-1, self.may_stray * 1])}", size)
            formula = self.random.choice(["a", "a", "b - a - 1"])
            if self.errs():
                formula = self.random.choice(["a floordiv 2", "a mod 3", "a - a mod 2"])

            def body(carried: View, variable: str) -> View:
                return nest(carried, subscripts + [self.apply(formula, variable, size)])

            return self.loop(inner, self.index(self.errs() * 1), end, self.index(1), body)

        return nest(view, [])

    def stores(self, view: View) -> View:
        def store(inner: View, subscripts: str) -> View:
            place = f"{inner.value}[{subscripts}] : {self.type(view.rank)}"
            if self.is_tensor:
                return self.update(inner, f"tensor.insert {self.constant()} into {place}", False)
            return self.update(inner, f"memref.store {self.constant()}, {place}")

        return self.each_element(view, store)

    def read(self, view: View) -> View:
        if self.purpose is Purpose.FILL:
            if self.has_peer and self.random.random() < 0.5:
                view = View("%peer", self.peer_rank)
            # A copy, so that the array itself does not escape.
            target = self.allocate(self.sizes(view))
            copy = f"linalg.copy ins({self.typed(view)}) outs({self.typed(target)})"
            self.hand_to("show", self.update(target, copy) if self.random.random() < 0.8 else view)
        elif not self.is_tensor:

            def load(inner: View, subscripts: str) -> View:
                place = f"{inner.value}[{subscripts}] : {self.type(view.rank)}"
                value = self.let(f"memref.load {place}")
                self.emit(f"memref.store {value}, {sink}[] : memref<f32>")
                return inner

            sink = self.let("memref.alloc() : memref<f32>")
            self.each_element(view, load)
        return view

    def sum_of_peer(self, view: View) -> View:
        """Reads the other argument with no call, which would keep any fill by itself."""
        total = self.let("memref.alloca() : memref<f32>")
        self.emit(f"memref.store {self.constant()}, {total}[] : memref<f32>")
        self.emit(
            f"linalg.reduce {{ arith.addf }} ins(%peer : {self.type(self.peer_rank)}) "
            f"outs({total} : memref<f32>) dimensions = {list(range(self.peer_rank))}"
        )
        value = self.let(f"memref.load {total}[] : memref<f32>")
        return self.update(view, f"linalg.fill ins({value} : f32) outs({self.typed(view)})")

    def vectors(self, view: View) -> View:
        if view.rank > 1:
            return self.rows(view, self.vectors)
        width, [size] = self.random.choice([2, 3, 4]), self.sizes(view)
        lanes = self.let(f"vector.broadcast {self.constant()} : f32 to vector<{width}xf32>")
        is_masked = self.random.random() < 0.4
        in_bounds = is_masked or (self.may_stray and self.errs())

        def body(inner: View, variable: str) -> View:
            mask = ""
            if is_masked:
                left = self.apply(f"a - b - {self.errs() * 1}", size, variable)
                mask = ", " + self.let(f"vector.create_mask {left} : vector<{width}xi1>")
            write = (
                f"vector.transfer_write {lanes}, {inner.value}[{variable}]{mask} "
                f"{{in_bounds = [{str(in_bounds).lower()}]}} : vector<{width}xf32>, {self.type(1)}"
            )
            return self.update(inner, write, False)

        step = self.index(width + self.errs() * self.random.choice([-1, 1]))
        return self.loop(view, self.index(0), size, step, body)

    # Steps, each of which covers a view by running `rest` on parts of it

    def halves(self, view: View, rest: Body) -> View:
        dim = self.random.randrange(view.rank)
        size = self.sizes(view)[dim]
        cut = self.random.choice(["a floordiv 2", "2", "b", "a - a mod 3", "a ceildiv 3"])
        middle = self.apply(cut, size, "%m")
        start = self.apply(f"a + {self.errs() * self.random.choice([-1, 1])}", middle)
        start = self.arith("maxsi", start, self.index(0))
        view = self.part(view, dim, self.index(0), middle, rest)
        return self.part(view, dim, start, self.arith("subi", size, start), rest)

    def combs(self, view: View, rest: Body) -> View:
        dim = self.random.randrange(view.rank)
        size = self.sizes(view)[dim]
        for first in (0, 1):
            count = self.apply(f"(a + {self.errs() ^ (not first):d}) floordiv 2", size)
            view = self.part(view, dim, self.index(first), count, rest, stride=2)
        return view

    def tiles(self, view: View, rest: Body) -> View:
        dim, width = self.random.randrange(view.rank), self.random.choice([2, 3, 4])
        size = self.sizes(view)[dim]
        end = self.apply(f"a - a mod {width}", size) if self.errs() else size
        length = self.index(width + self.errs() * self.random.choice([-1, 1]))
        return self.loop(
            view,
            self.index(0),
            end,
            self.index(width),
            lambda inner, start: self.part(inner, dim, start, length, rest),
        )

    def shares(self, view: View, rest: Body) -> View:
        """As `tile_using_forall` splits a dimension among a number of threads."""
        dim, threads = self.random.randrange(view.rank), self.random.choice([2, 3])
        share = self.apply(f"a ceildiv {threads}", self.sizes(view)[dim])

        def body(inner: View, thread: str) -> View:
            return self.part(inner, dim, self.arith("muli", thread, share), share, rest)

        start, end = self.index(0), self.index(threads - self.errs())
        return self.loop(view, start, end, self.index(1), body)

    def rows(self, view: View, rest: Body) -> View:
        if view.rank == 1:
            return rest(view)
        dim = self.random.randrange(view.rank)
        return self.loop(
            view,
            self.index(self.errs() * 1),
            self.sizes(view)[dim],
            self.index(1),
            lambda inner, row: self.part(inner, dim, row, "1", rest),
        )

    def transposed(self, view: View, rest: Body) -> View:
        if self.is_tensor:
            return rest(view)
        order, kind = self.random.sample(dims(view.rank), view.rank), self.type(view.rank)
        turn = f"({', '.join(dims(view.rank))}) -> ({', '.join(order)})"
        rest(View(self.let(f"memref.transpose {view.value} {turn} : {kind} to {kind}"), view.rank))
        return view

    def flattened(self, view: View, rest: Body) -> View:
        if view.rank == 1 or not (view.is_dense or self.is_tensor):
            return rest(view)
        dialect, groups = "tensor" if self.is_tensor else "memref", [list(range(view.rank))]
        sizes, kind, line = self.sizes(view), self.type(view.rank), self.type(1)
        flat = self.let(f"{dialect}.collapse_shape {view.value} {groups} : {kind} into {line}")
        done = rest(View(flat, 1, True))
        if not self.is_tensor:
            return view
        # MLIR cannot lower an expand_shape into several dynamic sizes.
        listed = f"tensor<{view.rank}xindex>"
        shape = self.let(f"tensor.from_elements {', '.join(sizes)} : {listed}")
        back = f"tensor.reshape {done.value}({shape}) : ({line}, {listed}) -> {kind}"
        return replace(view, value=self.let(back))

    def paired(self, view: View, rest: Body) -> View:
        """Expands the even part of a line into pairs."""
        if view.rank > 1 or self.is_tensor:
            return rest(view)
        [size] = self.sizes(view)
        pairs, even = self.apply("a floordiv 2", size), self.apply("a - a mod 2", size)

        def expand(line: View) -> View:
            kind = self.type(2).replace("?xf32", "2xf32")
            shape = f"[[0, 1]] output_shape [{pairs}, 2] : {self.type(1)} into {kind}"
            expanded = self.let(f"memref.expand_shape {line.value} {shape}")
            return rest(View(self.let(f"memref.cast {expanded} : {kind} to {self.type(2)}"), 2))

        self.part(view, 0, self.index(0), even, expand)
        if not self.errs():
            self.part(view, 0, even, self.apply("a mod 2", size), self.fill)
        return view

    def reinterpreted(self, view: View, rest: Body) -> View:
        """Rebuilds a view from its strides, with its dimensions in another order."""
        if self.is_tensor:
            return rest(view)
        parts, rank = self.fresh(), view.rank
        self.emit(
            f"{parts}:{2 + 2 * rank} = memref.extract_strided_metadata {self.typed(view)} -> "
            + ", ".join(["memref<f32>"] + ["index"] * (1 + 2 * rank))
        )
        order = self.random.sample(range(rank), rank)
        sizes, strides = (
            ", ".join(f"{parts}#{first + dim}" for dim in order) for first in (2, 2 + rank)
        )
        cast = (
            f"memref.reinterpret_cast {parts}#0 to offset: [{parts}#1], sizes: [{sizes}], "
            f"strides: [{strides}] : memref<f32> to {self.type(rank)}"
        )
        rest(View(self.let(cast), rank))
        return view

    def chosen(self, view: View, rest: Body) -> View:
        if self.random.random() < 0.3:
            self.uses_data = True
            toss = self.let("func.call @coin() : () -> i64")
            condition = self.let(f"arith.trunci {toss} : i64 to i1")
        else:
            name = self.random.choice(["remui", "andi", "divsi", "shrui", "xori", "minui"])
            left = self.arith(name, self.random.choice(["%n", "%m"]), self.index(2))
            right = self.random.choice([self.index(1), self.apply("a - 2", "%m")])
            test = self.random.choice(["eq", "ne", "slt", "sge", "ult", "ugt"])
            condition = self.let(f"arith.cmpi {test}, {left}, {right} : index")
        return self.branch(view, condition, rest, (lambda same: same) if self.errs() else rest)

    def called(self, view: View, rest: Body) -> View:
        if self.has_peer:
            return rest(view)
        name, kind = f"@f{self.number}_helper{self.fresh()[2:]}", self.type(view.rank)
        result = f" -> {kind}" * self.is_tensor
        outside = self.lines, self.depth
        self.lines, self.depth = [], 0
        done = rest(replace(view, value="%part"))
        self.emit("return" + f" {self.typed(done)}" * self.is_tensor)
        head = f"func.func private {name}(%part: {kind}, %n: index, %m: index){result} {{"
        self.helpers += [head, *self.lines, "}"]
        self.lines, self.depth = outside
        call = f"func.call {name}({view.value}, %n, %m) : ({kind}, index, index)"
        return self.update(view, call + (result or " -> ()"), False)

    def twice(self, view: View, rest: Body) -> View:
        view = rest(view)
        if self.random.random() < 0.5:
            self.read(view)
        return rest(view)

    def cover(self, view: View, levels: int) -> View:
        if self.errs() and self.errs():
            return view
        if self.random.random() < 0.1 * (self.mistake_rate > 0):
            self.read(view)
        if levels == 0:
            writers = [self.fill, self.generic, self.copy, self.stores, self.vectors]
            writers += [self.sum_of_peer] * 2 * self.has_peer
            return self.random.choice(writers)(view)
        steps = [self.halves, self.combs, self.tiles, self.shares, self.rows, self.transposed]
        steps += [self.flattened, self.paired, self.reinterpreted, self.chosen, self.called]
        steps += [self.twice, self.halves, self.tiles]
        return self.random.choice(steps)(view, lambda part: self.cover(part, levels - 1))

    # The function

    def arena(self, sizes: list[str]) -> View:
        shift, slack = self.random.choice([0, 0, 4, 6]), self.errs() * self.random.choice([-2, 2])
        count = sizes[0]
        for size in sizes[1:]:
            count = self.arith("muli", count, size)
        total = self.apply(f"a * 4 + {shift + max(slack, -shift)}", count)
        plain = f"memref<{'?x' * len(sizes)}f32>"
        self.emit(f"%out = memref.alloc({total}) : memref<?xi8>")
        self.emit("//run %bytes = memref.cast %out : memref<?xi8> to memref<*xi8>")
        self.emit("//run func.call @subject_bytes(%bytes) : (memref<*xi8>) -> ()")
        place = f"%out[{self.index(shift)}][{', '.join(sizes)}]"
        view = f"memref.view {place} : memref<?xi8> to {plain}"
        cast = f"memref.cast {self.let(view)} : {plain} to {self.type(len(sizes))}"
        return View(self.let(cast), len(sizes), True)

    def program(self) -> Program:
        rank = self.peer_rank = self.random.choice([1, 1, 2, 2, 3])
        formulas = ["a", "b", "a + 1", "a * 2", "2", "3", "4", "6"]
        sizes = [self.apply(self.random.choice(formulas), "%n", "%m") for _ in range(rank)]
        in_bytes = self.may_stray and self.random.random() < 0.12
        levels = self.random.choice([0, 1, 1, 2, 2, 2, 3])
        root = self.arena(sizes) if in_bytes else self.allocate(sizes, "%out")
        root = replace(root, is_root=not in_bytes)
        if self.purpose is Purpose.FILL:
            return self.program_with_fill(root, levels)

        if self.is_tensor:
            # In the copy that is run, what is not written holds a mark.
            self.lines[-1] += " //mark"
        elif not in_bytes:
            self.hand_to("subject", root, "//run ")
        done = self.cover(root, levels)
        if self.is_tensor:
            self.hand_to("show", done, "//run ")
        return self.finish(done, in_bytes)

    def program_with_fill(self, root: View, levels: int) -> Program:
        """Half of the memref programs work on an argument, which another one may overlap."""
        kind, outer = self.type(root.rank), None
        if not self.is_tensor and self.random.random() < 0.5:
            overlaps = self.random.random() < 0.5
            peer = root if overlaps else self.fill(self.allocate(self.sizes(root)))
            name, kinds = f"@f{self.number}_inner", f"{kind}, {kind}, index, index"
            self.emit(f"func.call {name}({root.value}, {peer.value}, %n, %m) : ({kinds}) -> ()")
            outer, self.lines, self.has_peer = (self.lines, root), [], True
            root = View("%given", root.rank)
        done = self.fill(root)
        if self.random.random() < 0.3:
            dim = self.random.randrange(root.rank)
            inner = self.apply("a - 1", self.sizes(done)[dim])
            done = self.part(done, dim, self.index(1), inner, lambda part: self.cover(part, levels))
        else:
            done = self.cover(done, levels)
        if outer:
            arguments = f"%given: {kind}, %peer: {kind}, %n: index, %m: index"
            self.helpers += [f"func.func private {name}({arguments}) {{", *self.lines, "return }"]
            self.lines, done = outer
        self.hand_to("show", done, "//run ")
        return self.finish(done, False)

    def finish(self, done: View, in_bytes: bool) -> Program:
        result = f"%out : memref<{'?xi8' if in_bytes else '?x' * done.rank + 'f32'}>"
        if self.is_tensor:
            result = self.typed(done)
        head = f"func.func @f{self.number}(%n: index, %m: index) -> {result.partition(' : ')[2]} {{"
        text = "\n".join([*self.helpers, head, *self.lines, f"  return {result}", "}", ""])
        return Program(self.number, text, self.is_tensor, in_bytes, self.uses_data)


def generate(number: int, purpose: Purpose) -> Program:
    return Generator(number, purpose).program()


def module_of(programs: Sequence[Program]) -> str:
    return DECLARATIONS + "".join(program.text for program in programs)
