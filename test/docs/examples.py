#!/usr/bin/env python3
"""Runs the examples in the README and in docs/, each page in a fresh folder.

A fenced block right after `<!-- file: NAME -->` is written to that file; if the
repository has such a file, the block has to be a part of it instead. In a
`console` block, each `$ command` is run by sh and has to print the lines after
it, in which `...` matches anything. A page with `<!-- requires: mlir -->` is
skipped when MLIR was not built.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

BLOCK = re.compile(
    r"(?:^<!-- file: (?P<file>\S+) -->\n)?^```(?P<language>\S*)\n(?P<body>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)
EXAMPLE = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)[^)\s]*\)")


def matches(expected: str, actual: str) -> bool:
    parts = re.split(r"^ *\.\.\.\n|\.\.\.", expected, flags=re.MULTILINE)
    return re.fullmatch(".*".join(map(re.escape, parts)), actual, re.DOTALL) is not None


class Page:
    def __init__(self, path: Path, build: Path, folder: Path) -> None:
        self.path = path
        self.folder = folder
        self.commands = 0
        self.wrong_outputs: list[str] = []
        self.other_faults: list[str] = []
        self.environment = {**os.environ, "PATH": f"{build}/bin{os.pathsep}{os.environ['PATH']}"}
        (folder / "build").symlink_to(build)
        for name in ("examples", "jscop"):
            (folder / name).symlink_to(ROOT / name)

    def run(self) -> str:
        """Returns the page with the outputs that its commands really have."""
        text = self.path.read_text()
        for target in LINK.findall(BLOCK.sub("", text)):
            if not (self.path.parent / target).exists():
                self.other_faults.append(f"the link to {target} is broken")
        return BLOCK.sub(self.run_block, text)

    def run_block(self, block: re.Match[str]) -> str:
        if block["file"]:
            self.provide(block["file"], block["body"])
        if block["language"] != "console":
            return block[0]
        return block[0].replace(block["body"], EXAMPLE.sub(self.run_example, block["body"]))

    def provide(self, name: str, text: str) -> None:
        if name.startswith(("examples/", "jscop/")):
            if text not in (ROOT / name).read_text():
                self.other_faults.append(f"the listing differs from {name}")
            return
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def run_example(self, example: re.Match[str]) -> str:
        self.commands += 1
        # The README shows the command for a clone that is not built yet.
        command = example["command"].replace("tools/dev run", "polycover")
        actual = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        ).stdout
        spacing = "\n" if example["output"].endswith("\n\n") or example["output"] == "\n" else ""
        if matches(example["output"], actual) or matches(example["output"], actual + spacing):
            return example[0]
        self.wrong_outputs.append(
            f"$ {command}\n--- expected\n{example['output']}--- actual\n{actual}"
        )
        return f"$ {example['command']}\n{actual}{spacing}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--update", action="store_true", help="rewrite outputs that differ")
    options = parser.parse_args()
    build = options.build.resolve()
    has_mlir = (build / "lib/PolyCoverMLIR.so").exists()

    commands = faults = 0
    for path in options.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        if not has_mlir and "<!-- requires: mlir -->" in path.read_text():
            continue
        with tempfile.TemporaryDirectory() as folder:
            page = Page(path, build, Path(folder))
            corrected = page.run()
        if options.update:
            path.write_text(corrected)
        for fault in page.other_faults + ([] if options.update else page.wrong_outputs):
            print(f"{path}: {fault}")
            faults += 1
        commands += page.commands
    print(f"{commands} commands, {faults} faults")
    return 1 if faults or not commands else 0


if __name__ == "__main__":
    sys.exit(main())
