"""Prints one line for each array and matrix product of a JSON report."""

import json
import sys

for unit in json.load(sys.stdin)["units"]:
    for array in unit["arrays"]:
        line = f"{unit['name']}: {array['name']} {array['coverage']}"
        if int(array.get("missed_count", 0)):
            line += f", {array['missed_count']} missed"
        if "witness" in array:
            sizes = sorted(array["witness"]["parameters"].items())
            line += f", first {array['witness']['element']}"
            line += " at " * bool(sizes) + ", ".join(f"{name} = {value}" for name, value in sizes)
        kinds = sorted({finding["kind"] for finding in array.get("findings", [])})
        print("; ".join([line, *kinds, *filter(None, [array.get("reason")])]))
    for product in unit.get("matmuls", []):
        print(f"{unit['name']}: {product['c']} += {product['a']} * {product['b']}")
