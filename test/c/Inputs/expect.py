"""Compares polycover's report on a source file with the expectations in its comments.

An expectation stands before the function that it is about:

    //> out: conditional gap
    //> out [--assume '[n] -> { : n = 7 }']: partial gap missed=3 -overlap

After the verdict come the findings. Those that fail a run must be listed exactly; a note must be
there if it is listed, and must not be if it has a minus. Further keys are `missed` for the number
of missed elements, `rank` for the number of dimensions and `reason` for a part of the reason.
`[n=7]` is short for the assumption above. The file is checked once for each set of options.
"""

import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from typing import Any, Iterator, NamedTuple

FAILING = {"gap", "out-of-bounds", "uninitialized-read"}


class Expectation(NamedTuple):
    line: int
    unit: str
    array: str
    words: list[str]


def expand(options: str) -> Iterator[str]:
    words = shlex.split(options)
    fixed = [word for word in words if re.fullmatch(r"\w+=\d+", word)]
    yield from (word for word in words if word not in fixed)
    if fixed:
        names = ", ".join(word.split("=")[0] for word in fixed)
        yield f"--assume=[{names}] -> {{ : {' and '.join(fixed)} }}"


def read_expectations(path: str) -> dict[str, list[Expectation]]:
    by_options = defaultdict(list)
    with open(path, encoding="utf-8") as source:
        lines = source.readlines()
    for number, line in enumerate(lines):
        if match := re.match(r"//> (\S+)(?: \[(.*)\])?: (.*)", line):
            header = next(text for text in lines[number:] if not text.startswith("//"))
            unit = re.findall(r"(\w+)\(", header)[0]
            by_options[match[2] or ""].append(
                Expectation(number + 1, unit, match[1], shlex.split(match[3])))
    return by_options


def agrees(words: list[str], array: dict[str, Any]) -> bool:
    kinds = {finding["kind"] for finding in array.get("findings", [])}
    if array["coverage"] != words[0] or (kinds & FAILING) - set(words):
        return False

    def holds(word: str) -> bool:
        key, _, value = word.partition("=")
        if key == "missed":
            return str(array.get("missed_count")) == value
        if key == "rank":
            return bool(re.findall(r"\[([^]]*)\]", array["extent"].split("{")[1])[0].count(",")
                        == int(value) - 1)
        if key == "reason":
            return value in array.get("reason", "")
        return word[1:] not in kinds if word.startswith("-") else word in kinds

    return all(map(holds, words[1:]))


def main() -> int:
    polycover, path, *flags = sys.argv[1:]
    by_options = read_expectations(path)
    failures = 0
    for options, expectations in by_options.items():
        command = [polycover, "--format=json", *expand(options), path, "--", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            print(f"{shlex.join(command)} failed:\n{done.stderr}")
            return 1
        units = json.loads(done.stdout)["units"]
        for line, name, array, words in expectations:
            found = [each for unit in units if unit["name"] == name
                     for each in unit["arrays"] if each["name"] == array]
            if words == ["absent"] and not found or len(found) == 1 and agrees(words, found[0]):
                continue
            failures += 1
            got = [(each["coverage"], each.get("reason"), each.get("missed_count"),
                    [finding["message"] for finding in each.get("findings", [])])
                   for each in found]
            print(f"{path}:{line}: {name}: expected {array}: {' '.join(words)}\n  got {got}")
    return int(failures > 0 or not by_options)


if __name__ == "__main__":
    sys.exit(main())
