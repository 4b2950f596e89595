"""Checks the kernels after an upstream schedule, at each step of their lowering.

usage: pipelines.py POLYCOVER SCHEDULE[:LAST_STEP]...

Prints each failing finding, the number of arrays that are full, and, once unused tensors have been
cleaned away, each array that is written and is not full.
"""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
STEPS: dict[str, list[str]] = {
    "tensors": [],
    "cleaned": ["--canonicalize", "--cse"],
    "buffers": ["--one-shot-bufferize=bufferize-function-boundaries"],
    "loops": ["--canonicalize", "--cse", "--convert-linalg-to-loops"],
    "addresses": ["--expand-strided-metadata", "--lower-affine", "--canonicalize", "--cse"],
    "blocks": ["--convert-scf-to-cf"],
}


def main() -> None:
    polycover, *schedules = sys.argv[1:]
    for schedule, _, last in (each.partition(":") for each in schedules):
        text = (HERE / "kernels.mlir").read_text()
        first = [
            f"--transform-preload-library=transform-library-paths={HERE}/schedules.mlir",
            f"--transform-interpreter=entry-point={schedule}",
        ]
        for step, passes in STEPS.items():
            command = ["mlir-opt", *(passes or first)]
            text = subprocess.check_output(command, input=text, text=True)
            done = subprocess.run(
                [polycover, "--format=json", "-"], input=text, capture_output=True, text=True
            )
            if done.returncode not in (0, 1):
                sys.exit(done.stderr)
            full = 0
            for unit in json.loads(done.stdout)["units"]:
                for array in unit["arrays"]:
                    full += array["coverage"] == "full"
                    said = [each["message"] for each in array["findings"] if each["fails"]]
                    if array["coverage"] not in ("full", "read-only") and step != "tensors":
                        said.append(f"{array['coverage']} {array.get('reason', '')}")
                    for each in said + array.get("skipped", []):
                        print(f"{schedule} {step} {unit['name']} {array['name']}: {each}")
            print(f"{schedule} {step}: {full} full", flush=True)
            if step == last:
                break


if __name__ == "__main__":
    main()
