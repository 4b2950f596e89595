"""Writes the text of one random function, on memrefs or on tensors."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum


class Purpose(Enum):
    CHECK = "its accesses are recorded, so they may go astray"
    FILL = "it starts with a fill, shows what it reads, and stays in bounds"


@dataclass(frozen=True)
class View:
    value: str
    rank: int
    is_dense: bool = False
    is_root: bool = False


def memref_type(rank: int) -> str:
    return f"memref<{'?x' * rank}f32, strided<[{', '.join('?' * rank)}], offset: ?>>"


def dims(count: int) -> list[str]:
    return [f"d{index}" for index in range(count)]


def affine_map(count: int, results: Sequence[str]) -> str:
    return f"affine_map<({', '.join(dims(count))}) -> ({', '.join(results)})>"


Body = Callable[[View], View]


class Builder:
    def __init__(self, number: int, purpose: Purpose) -> None:
        self.random = random.Random(f"{purpose.name} {number}")
        self.number, self.purpose = number, purpose
        self.is_tensor = self.random.random() < 0.3
        self.may_stray = purpose is Purpose.CHECK and not self.is_tensor
        self.mistake_rate = self.random.choice([0, 0.1, 0.2, 0.3])
        self.lines: list[str] = []
        self.helpers: list[str] = []
        self.count = self.depth = 0
        self.uses_data = self.has_peer = False

    # Text

    def emit(self, line: str) -> None:
        self.lines.append("  " * (self.depth + 1) + line)

    def fresh(self) -> str:
        self.count += 1
        return f"%v{self.count}"

    def let(self, operation: str) -> str:
        name = self.fresh()
        self.emit(f"{name} = {operation}")
        return name

    @contextmanager
    def region(self, head: str, tail: str = "}") -> Iterator[None]:
        self.emit(head + " {")
        self.depth += 1
        yield
        self.depth -= 1
        self.emit(tail)

    def type(self, rank: int) -> str:
        return f"tensor<{'?x' * rank}f32>" if self.is_tensor else memref_type(rank)

    def typed(self, view: View) -> str:
        return f"{view.value} : {self.type(view.rank)}"

    def update(self, view: View, operation: str, arrow: bool = True) -> View:
        """Emits a destination-style operation."""
        if not self.is_tensor:
            self.emit(operation)
            return view
        return replace(view, value=self.let(operation + arrow * f" -> {self.type(view.rank)}"))

    # Numbers

    def errs(self) -> bool:
        return self.random.random() < self.mistake_rate

    def index(self, number: int) -> str:
        return self.let(f"arith.constant {number} : index")

    def constant(self) -> str:
        return self.let(f"arith.constant {self.count + 1}.0 : f32")

    def apply(self, formula: str, *operands: str, how: str = "apply") -> str:
        symbols = ", ".join("abc"[: len(operands)])
        return self.let(
            f"affine.{how} affine_map<()[{symbols}] -> ({formula})>()[{', '.join(operands)}]"
        )

    def arith(self, name: str, left: str, right: str) -> str:
        return self.let(f"arith.{name} {left}, {right} : index")

    def sizes(self, view: View) -> list[str]:
        dialect = "tensor" if self.is_tensor else "memref"
        return [
            self.let(f"{dialect}.dim {view.value}, {self.index(dim)} : {self.type(view.rank)}")
            for dim in range(view.rank)
        ]

    def allocate(self, sizes: Sequence[str], name: str = "") -> View:
        name, rank = name or self.fresh(), len(sizes)
        if self.is_tensor:
            self.emit(f"{name} = tensor.empty({', '.join(sizes)}) : {self.type(rank)}")
            return View(name, rank, True)
        plain = f"memref<{'?x' * rank}f32>"
        self.emit(f"{name} = memref.alloc({', '.join(sizes)}) : {plain}")
        return View(self.let(f"memref.cast {name} : {plain} to {self.type(rank)}"), rank, True)

    def hand_to(self, function: str, view: View, prefix: str = "") -> None:
        name, value, source = self.fresh(), view.value, memref_type(view.rank)
        if self.is_tensor:
            value = self.fresh()
            cast = f"{view.value} read_only : {self.type(view.rank)} to {source}"
            self.emit(f"{prefix}{value} = bufferization.to_buffer {cast}")
        self.emit(f"{prefix}{name} = memref.cast {value} : {source} to memref<*xf32>")
        self.emit(f"{prefix}func.call @{function}({name}) : (memref<*xf32>) -> ()")

    # Control

    def loop(
        self, view: View, start: str, end: str, step: str, body: Callable[[View, str], View]
    ) -> View:
        variable, kind = self.fresh(), self.type(view.rank)
        head = f"scf.for {variable} = {start} to {end} step {step}"
        if not self.is_tensor:
            # Racing iterations have no one result to compare.
            if self.random.random() < 0.3 and self.purpose is Purpose.CHECK:
                head = f"scf.forall ({variable}) = ({start}) to ({end}) step ({step})"
            with self.region(head):
                body(view, variable)
            return view
        result, carried = self.fresh(), self.fresh()
        with self.region(f"{result} = {head} iter_args({carried} = {view.value}) -> {kind}"):
            ignores_argument = self.errs() and self.errs()
            last = body(view if ignores_argument else replace(view, value=carried), variable)
            self.emit(f"scf.yield {self.typed(last)}")
        return replace(view, value=result)

    def branch(self, view: View, condition: str, then: Body, otherwise: Body) -> View:
        result = self.fresh()
        head = f"scf.if {condition}"
        if self.is_tensor:
            head = f"{result} = {head} -> {self.type(view.rank)}"
        for opening, body in ((head, then), ("else", otherwise)):
            with self.region(opening):
                last = body(view)
                if self.is_tensor:
                    self.emit(f"scf.yield {self.typed(last)}")
        return replace(view, value=result) if self.is_tensor else view

    def part(
        self, view: View, dim: int, offset: str, size: str, body: Body, stride: int = 1
    ) -> View:
        """Runs `body` on a slice along one dimension, which the size `1` drops."""
        sizes = self.sizes(view)
        sticks_out = self.may_stray and dim == 0 and (view.is_root or view.rank == 1)
        if size != "1":
            if not (sticks_out and self.random.random() < 0.5):
                room = f"(a - b) ceildiv {stride}, c"
                size = self.apply(room, sizes[dim], offset, size, how="min")
            size = self.arith("maxsi", size, self.index(0))
            if not self.may_stray:
                offset = self.arith("minsi", offset, sizes[dim])
        offsets = [offset if each == dim else "0" for each in range(view.rank)]
        strides = [str(stride if each == dim else 1) for each in range(view.rank)]
        sizes[dim] = size
        where = " ".join(f"[{', '.join(each)}]" for each in (offsets, sizes, strides))
        rank = view.rank - (size == "1")
        outer, inner = self.type(view.rank), self.type(rank)
        operation = "tensor.extract_slice" if self.is_tensor else "memref.subview"
        piece = self.let(f"{operation} {view.value}{where} : {outer} to {inner}")

        is_fenced = sticks_out and view.rank == 1
        if is_fenced:
            self.hand_to("fence", view, "//run ")
        done = body(View(piece, rank, view.is_dense and dim == 0 and stride == 1))
        if is_fenced:
            self.emit("//run func.call @lift_fence() : () -> ()")
        if not self.is_tensor or (self.errs() and self.errs()):
            return view
        insert = f"tensor.insert_slice {done.value} into {view.value}{where} : {inner} into {outer}"
        return replace(view, value=self.let(insert))
