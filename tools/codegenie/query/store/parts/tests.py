"""The tables of test files, and of what coverage saw them run."""

import json

from codegenie.query.store.part import Part, Tables
from codegenie.query.store.raw import RawFiles
from codegenie_schemas.slices.file_references import FileReferences
from codegenie_schemas.slices.test_coverage_mapping import CoverageFacts
from codegenie_schemas.slices.test_inventory import InventoryFacts


def _tests(raw: RawFiles) -> Tables:
    inventory = raw.facts(InventoryFacts)
    if inventory is None:
        return {}
    commands = {(suite.path, suite.framework): suite.command for suite in inventory.suites}
    return {
        "tests": (
            (
                test.path,
                test.framework,
                test.project,
                test.command or commands.get((test.project, test.framework)),
                test.kind,
                test.inline,
            )
            for test in inventory.test_files
        ),
        "invocations": (
            (test.path, inventory.invocations[test.invocation].model_dump_json(), test.argument)
            for test in inventory.test_files
            if test.invocation is not None
        ),
        "test_inputs": [
            *(
                (file, suite.path, suite.framework)
                for suite in inventory.suites
                for file in (*suite.setup_files, *suite.configs)
            ),
            *((loaded.path, loaded.project, loaded.framework) for loaded in _references(raw).suite_inputs),
        ],
    }


def _references(raw: RawFiles) -> FileReferences:
    return raw.facts(FileReferences) or FileReferences(references=[], suite_inputs=[])


def _reference_tables(raw: RawFiles) -> Tables:
    facts = _references(raw)
    return {
        "file_references": ((found.to, found.from_, found.kind) for found in facts.references),
        "embedded_imports": ((place, code.path) for code in facts.embedded_code for place in code.imports),
        "embedded_names": ((name, code.path, code.family) for code in facts.embedded_code for name in code.names),
    }


def _coverage(raw: RawFiles) -> Tables:
    coverage = raw.facts(CoverageFacts)
    files = coverage.files if coverage else []
    return {"coverage": ((file.path, test.file, json.dumps(test.lines)) for file in files for test in file.tests)}


TESTS = Part(
    {
        "tests": "(path PRIMARY KEY, framework, project, command, kind, inline) WITHOUT ROWID",
        "invocations": "(path PRIMARY KEY, invocation, argument) WITHOUT ROWID",
        "test_inputs": "(file, project, framework, PRIMARY KEY (file, project, framework)) WITHOUT ROWID",
    },
    _tests,
)
REFERENCES = Part(
    {
        "file_references": "(place, user, kind)",
        "embedded_imports": "(place, user, PRIMARY KEY (place, user)) WITHOUT ROWID",
        "embedded_names": "(name, user, family, PRIMARY KEY (name, user)) WITHOUT ROWID",
    },
    _reference_tables,
    ["file_references (place)", "embedded_names (user)"],
)
COVERAGE = Part({"coverage": "(file, test, lines, PRIMARY KEY (file, test)) WITHOUT ROWID"}, _coverage)
