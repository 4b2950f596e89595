"""Lists the members of a set from a report, at given sizes, with LLVM's isl."""

import ctypes
from ctypes import c_char_p, c_int, c_long, c_void_p
from pathlib import Path
from typing import Any, Optional

from .oracle import Ranges, Sizes

PARAMETER, ELEMENT = 1, 3  # isl_dim_param and isl_dim_set


class Sets:
    def __init__(self, llvm_tools: Path) -> None:
        self.isl = ctypes.CDLL(str(llvm_tools.parent / "lib" / "libLLVM.so"))
        self.context = self.call("ctx_alloc")

    def call(self, name: str, *arguments: Any, result: Any = c_void_p) -> Any:
        function = self.isl["isl_" + name]
        function.restype = result
        value = function(*arguments)
        if result is c_void_p and value is None:
            raise ValueError(f"isl_{name} failed")
        return c_void_p(value) if result is c_void_p else value

    def parse(self, text: str) -> c_void_p:
        return c_void_p(self.call("set_read_from_str", self.context, text.encode()).value)

    def free(self, members: c_void_p) -> None:
        self.call("set_free", members, result=None)

    def at(self, members: c_void_p, sizes: Sizes) -> Optional[c_void_p]:
        """A copy with n and m fixed, or None if it depends on anything else."""
        members = self.call("set_drop_unused_params", self.call("set_copy", members))
        for index in range(self.call("set_dim", members, PARAMETER, result=c_int)):
            name = self.call("set_get_dim_name", members, PARAMETER, index, result=c_char_p)
            if name not in (b"n", b"m"):
                self.free(members)
                return None
            members = self.call("set_fix_si", members, PARAMETER, index, sizes[name == b"m"])
        count = self.call("set_dim", members, PARAMETER, result=c_int)
        return c_void_p(self.call("set_project_out", members, PARAMETER, 0, count).value)

    def holds(self, condition: c_void_p, sizes: Sizes) -> Optional[bool]:
        fixed = self.at(condition, sizes)
        if not fixed:
            return None
        is_empty = self.call("set_is_empty", fixed, result=c_int)
        self.free(fixed)
        return not is_empty

    def shape(self, extent: c_void_p, sizes: Sizes) -> Optional[list[int]]:
        """The size of each dimension; all are 0 if the extent is empty."""
        fixed = self.at(extent, sizes)
        if not fixed:
            return None
        shape = []
        for index in range(self.call("set_dim", fixed, ELEMENT, result=c_int)):
            last = self.call("set_dim_max_val", self.call("set_copy", fixed), index)
            is_number = self.call("val_is_int", last, result=c_int)
            shape.append(self.call("val_get_num_si", last, result=c_long) + 1 if is_number else 0)
            self.call("val_free", last, result=None)
        self.free(fixed)
        return shape

    def compare(
        self, members: c_void_p, sizes: Sizes, shape: list[int], ranges: Ranges
    ) -> Optional[tuple[bool, bool]]:
        """Whether the members are among the flat indices `ranges`, and whether they are all."""
        fixed = self.at(members, sizes)
        if not fixed:
            return None
        names = [f"i{index}" for index in range(len(shape))]
        flat, inside = "0", "true"
        for name, size in zip(names, shape):
            flat, inside = f"{size} * ({flat}) + {name}", f"{inside} and 0 <= {name} < {size}"
        among = " or ".join(f"{begin} <= {flat} < {end}" for begin, end in ranges) or "false"
        seen = self.parse(f"{{ [{', '.join(names)}] : {inside} and ({among}) }}")
        claimed = self.call("set_reset_tuple_id", fixed)
        within = self.call("set_is_subset", claimed, seen, result=c_int) == 1
        complete = self.call("set_is_subset", seen, claimed, result=c_int) == 1
        self.free(seen)
        self.free(claimed)
        return within, complete
