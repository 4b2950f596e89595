"""Checks a SARIF log against the object model that is generated from its schema."""

import json
import re
import sys
from typing import Any

import attr
import sarif_om  # type: ignore[import]

# The class of each property that holds objects.
CLASSES = {
    "runs": "Run",
    "tool": "Tool",
    "driver": "ToolComponent",
    "rules": "ReportingDescriptor",
    "shortDescription": "MultiformatMessageString",
    "defaultConfiguration": "ReportingConfiguration",
    "invocations": "Invocation",
    "toolExecutionNotifications": "Notification",
    "results": "Result",
    "message": "Message",
    "locations": "Location",
    "relatedLocations": "Location",
    "physicalLocation": "PhysicalLocation",
    "logicalLocations": "LogicalLocation",
    "artifactLocation": "ArtifactLocation",
    "region": "Region",
}


def check(value: dict[str, Any], name: str) -> None:
    fields = {f.metadata["schema_property_name"]: f for f in attr.fields(getattr(sarif_om, name))}
    required = {key for key, field in fields.items() if field.default is attr.NOTHING}
    assert required <= value.keys() <= fields.keys(), (name, value)
    for key, item in value.items():
        if key in CLASSES:
            for each in item if isinstance(item, list) else [item]:
                check(each, CLASSES[key])
        elif key == "uri":
            assert re.fullmatch(r"(?!/)([\w/.~-]|%[0-9A-F]{2})+", item, re.ASCII), item
        elif key == "level":
            assert item in ("note", "warning", "error")
        elif key in ("startLine", "startColumn"):
            assert item >= 1
        elif key not in ("properties", "partialFingerprints"):
            assert isinstance(item, (str, int)), key


with open(sys.argv[1], encoding="utf-8") as file:
    log = json.load(file)
check(log, "SarifLog")
(run,) = log["runs"]
rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
assert {result["ruleId"] for result in run["results"]} <= rules
prints = [result["partialFingerprints"]["polycover/v1"] for result in run["results"]]
assert len(set(prints)) == len(prints)
