#!/usr/bin/env python3
"""Runs the unit tests and the fuzzers under ASan and UBSan, in a build of their own."""

import argparse
import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

WORDS = [
    " and ", " or ", "not ", " mod ", "floor(", "exists e: ", "min(", "max(", " -> ", "; ",
    "__TO__", "may_write", "must_write", "allocation", "schedule", "9223372036854775807", "^",
]
OPTIONS = "eA=N+1,8\na[N] -> { : N mod 4 = 0 }\nr[N] -> { A[i, j] : j <= i }\n"


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--soak", action="store_true", help="fuzz for five minutes, not one")
    options = parser.parse_args()
    build = options.build.resolve() / "sanitize"
    run("cmake", "-S", ROOT, "-B", build, "-G", "Ninja", "--log-level=WARNING",
        "-DCMAKE_C_COMPILER=clang-22", "-DCMAKE_CXX_COMPILER=clang++-22",
        "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", "-DCMAKE_CXX_FLAGS_RELEASE=-O1",
        "-DPOLYCOVER_SANITIZE=ON", "-DPOLYCOVER_ENABLE_MLIR=OFF")
    run("cmake", "--build", build, "--parallel", "2", "--target",
        "polycover-unit-tests", "fuzz-JSCoP", "fuzz-Options")
    run(build / "test/unit/polycover-unit-tests", "--gtest_brief=1")

    shutil.copytree(ROOT / "jscop", build / "corpus/JSCoP", dirs_exist_ok=True)
    (build / "corpus/Options").mkdir(exist_ok=True)
    (build / "corpus/Options/seed").write_text(OPTIONS)
    (build / "words").write_text("".join(f'"{word}"\n' for word in WORDS))
    # isl's parser leaks a few bytes on some syntax errors.
    os.environ["ASAN_OPTIONS"] = "detect_leaks=0"
    for name in ("JSCoP", "Options"):
        run(build / f"bin/fuzz-{name}", build / "corpus" / name, f"-dict={build}/words",
            f"-artifact_prefix={build}/", f"-max_total_time={150 if options.soak else 30}",
            "-timeout=20", "-verbosity=0", "-print_final_stats=1")


if __name__ == "__main__":
    main()
