"""Fills a folder with JSCoP files that are each past one limit."""

import json
import sys
from pathlib import Path


def jscop(context: str, domain: str = "{ S[] }") -> str:
    statement = {"name": "S", "domain": domain, "accesses": []}
    return json.dumps({"context": context, "statements": [statement]})


FILES = {
    "deep-json": "[" * 1_000_000,
    "deep-isl": jscop("{ : " + "(" * 500_000),
    "long-isl": jscop("{ : " + "true and " * 1_000_000 + "true }"),
    "power": jscop("{ : 2^999999999 > 0 }"),
    "product": jscop("{ : " + "1*" * 300_000 + "1 > 0 }"),
    "dimensions": jscop("{ : }", "{ S[" + "0, " * 99 + "0] }"),
}

folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
for name, text in FILES.items():
    (folder / f"{name}.jscop").write_text(text)
