"""Compares polycover's answers on an MLIR file with the comments in it.

usage: expect.py BUILD FILE [--source FILE] [--prefix WORD] [--assume SET]

A comment describes one array of the function that follows it:

    // EXPECT out: partial gap overlap missed=8 'reason~some words' 'at=n:1'

Its findings must be exactly those listed. `*` stands for all arrays that are written. The
plugin must give the same verdicts and findings as the command line. With --source, the comments
are those of another file, from which FILE was made.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SENTENCES = {
    "full": "'{}' is fully written",
    "partial": "'{}' is only partly written.*",
    "conditional": "'{}' is fully written when .*",
    "unknown": "cannot tell whether '{}' .*",
    "read-only": "'{}' is never written here",
}


def expectations(path: Path, prefix: str) -> Iterator[tuple[str, str, list[str]]]:
    pending: list[tuple[str, list[str]]] = []
    for line in path.read_text().splitlines():
        if found := re.match(rf"\s*// {prefix} (\S+): (.*)", line):
            pending.append((found[1], shlex.split(found[2])))
        elif found := re.match(r"\s*func.func (?:private )?@(\w+)", line):
            yield from ((found[1], *each) for each in pending)
            pending.clear()


def problems(array: Json, words: list[str]) -> Iterator[str]:
    verdict, *rest = words
    if array["coverage"] != verdict:
        yield f"is {array['coverage']} {array.get('reason', '')}"
    kinds = {finding["kind"] for finding in array["findings"]} - {"partly-dead-write"}
    if kinds != {word for word in rest if not re.search("[=~]", word)}:
        yield f"has {[finding['message'] for finding in array['findings']]}"
    witness = array.get("witness", {})
    facts = {
        "missed": str(array.get("missed_count")),
        "reason": array.get("reason", ""),
        "extent": array.get("extent", ""),
        "at": ",".join(f"{name}:{n}" for name, n in sorted(witness.get("parameters", {}).items())),
        "element": ",".join(map(str, witness.get("element", []))),
        "says": json.dumps(array["findings"]),
    }
    for word in rest:
        if found := re.fullmatch(r"(\w+)([=~])(.*)", word):
            fact = facts[found[1]]
            if found[3] != fact if found[2] == "=" else found[3] not in fact:
                yield f"{found[1]} is {fact!r}"


def compare_with_plugin(build: Path, path: Path, assume: str, arrays: list[Json]) -> Iterator[str]:
    options = f'{{assume="{assume}"}}' if assume else ""
    done = subprocess.run(
        [
            "mlir-opt",
            f"--load-pass-plugin={build}/lib/PolyCoverMLIR.so",
            f"--pass-pipeline=builtin.module(write-coverage{options})",
            path,
        ],
        capture_output=True,
        text=True,
    )
    said = re.findall(r"^\S+: (?:error|warning): (.*) \[([\w-]+)\]$", done.stderr, re.M)
    found = [(each["message"], each["kind"]) for array in arrays for each in array["findings"]]
    if Counter(said) != Counter(found):
        yield f"the plugin finds {said}"
    verdicts = re.findall(r"^\S+: remark: (.*)$", done.stderr, re.M)
    if len(verdicts) != len(arrays) or any(
        not re.fullmatch(SENTENCES[array["coverage"]].format(re.escape(array["name"])), text)
        for text, array in zip(verdicts, arrays)
    ):
        yield f"the plugin says {verdicts}"


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("build", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--source", type=Path)
    parser.add_argument("--prefix", default="EXPECT")
    parser.add_argument("--assume", default="")
    options = parser.parse_args()

    command = [options.build / "bin/polycover", "--format=json", options.file]
    done = subprocess.run(
        command + (["--assume", options.assume] if options.assume else []),
        capture_output=True,
        text=True,
    )
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    units = {unit["name"]: unit["arrays"] for unit in json.loads(done.stdout)["units"]}

    expected = list(expectations(options.source or options.file, options.prefix))
    failures = [] if expected else ["nothing is expected"]
    for unit, name, words in expected:
        arrays = [
            array
            for array in units[unit]
            if array["name"] == name or (name == "*" and array["coverage"] != "read-only")
        ]
        if bool(arrays) == (words == ["absent"]):
            failures.append(f"{unit}: {name}: there are {[each['name'] for each in units[unit]]}")
        for array in arrays:
            failures += [f"{unit}: {array['name']}: {each}" for each in problems(array, words)]
    everything = [array for arrays in units.values() for array in arrays]
    failures += compare_with_plugin(options.build, options.file, options.assume, everything)
    print("\n".join(failures))
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
