"""Prints a JSCoP file with one statement for each set of written elements.

Usage: kernel.py 'A=4,10' 'A[i, j] : 0 <= i < 4 and j = 0' ...
"""

import json
import sys

arrays = []
statements: list[object] = []
for argument in sys.argv[1:]:
    if "[" not in argument:
        name, sizes = argument.split("=")
        arrays.append({"name": name, "sizes": sizes.split(","), "type": "float"})
        continue
    element, condition = argument.split(":")
    number = len(statements)
    instance = f"S{number}{element[element.index('['):]}"
    statements.append(
        {
            "name": f"S{number}",
            "domain": f"[N] -> {{ {instance} : {condition} }}",
            "schedule": f"[N] -> {{ {instance} -> [{number}] }}",
            "accesses": [{"kind": "write", "relation": f"[N] -> {{ {instance} -> {element} }}"}],
        }
    )
context = "[N] -> { : N >= 0 }"
scop = {"name": "kernel", "context": context, "arrays": arrays, "statements": statements}
print(json.dumps(scop, indent=1))
