"""The report's JSON Schema, from the model. ``python -m tests.support.report_schema`` rewrites the file."""

import json
from pathlib import Path

import msgspec

import mcpguard.report
from mcpguard.model import REPORT_VERSION, Report

SHIPPED = Path(mcpguard.report.__file__).with_name("report.schema.json")


def schema_of_model():
    definitions = msgspec.json.schema(Report)["$defs"]
    report = definitions.pop("Report")
    del report["properties"]["sections"]
    report["properties"]["report_version"] = {"const": REPORT_VERSION}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **report,
        "title": "MCPGuard report",
        "required": ["report_version", *report["required"]],
        "additionalProperties": {"description": "A section of the command's own."},
        "$defs": definitions,
    }


if __name__ == "__main__":
    SHIPPED.write_text(json.dumps(schema_of_model(), indent=2) + "\n")
