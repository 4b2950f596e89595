"""The lit suite. lit provides `config`, filled in by lit.site.cfg.py."""

import os
import shutil
from typing import Any

import lit.formats  # type: ignore[import]

config: Any = globals()["config"]

config.name = "polycover"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".test", ".c", ".cpp", ".ll", ".mlir"]
config.excludes = ["Inputs", "fuzz", "tools", "unit"]
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.build_root, "test")

# FileCheck, not, count, split-file and LLVM's other tools go by their names.
config.environment["PATH"] = os.pathsep.join(
    [config.llvm_tools, config.environment["PATH"]]
)

if config.has_mlir:
    config.available_features.add("mlir")
for program in ("chromium", "dpkg-shlibdeps", "git"):
    if shutil.which(program):
        config.available_features.add(program)
if os.path.isdir("/usr/lib/python3/dist-packages/sarif_om"):
    config.available_features.add("sarif-om")

plugin = f"{config.build_root}/lib/PolyCover.so"
mlir_plugin = f"{config.build_root}/lib/PolyCoverMLIR.so"
tools = config.llvm_tools

# A name has to come before any other that it starts with.
config.substitutions += [
    ("%polycover", f"{config.build_root}/bin/polycover"),
    # The driver with test/tools/FakeFrontEnd.cpp in place of its front ends.
    ("%fake-polycover", f"{config.build_root}/test/tools/fake/bin/polycover"),
    ("%plugin", plugin),
    ("%opt", f"{tools}/opt -load-pass-plugin={plugin}"),
    ("%clangxx", f"{tools}/clang++"),
    ("%clang", f"{tools}/clang"),
    ("%mlir-opt", f"{tools}/mlir-opt --load-pass-plugin={mlir_plugin}"),
    ("%python", config.python),
    # The one that sees the packages of the distribution.
    ("%system-python", "/usr/bin/python3"),
    ("%cmake", config.cmake),
    ("%cxx", config.cxx),
    ("%cpack", config.cpack),
    ("%llvm-dir", config.llvm_dir),
    ("%root", config.source_root),
    ("%build", config.build_root),
    # `%exits 2 COMMAND` passes if COMMAND ends with exactly that status.
    ("%exits", f"sh {config.test_source_root}/Inputs/exits.sh"),
]
