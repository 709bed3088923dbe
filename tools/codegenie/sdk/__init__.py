"""What a probe is written with. The names in `__all__` are public; docs/writing-a-probe.md is the guide."""

import importlib
from typing import TYPE_CHECKING, Any

from codegenie.sdk import startup  # noqa: F401 - imported for its effect.
from codegenie.sdk.errors import InputError, ParseWarning, ProbeFailure, TransientFailure
from codegenie.sdk.extractor import run_extractor
from codegenie.sdk.files import SourceFile
from codegenie.sdk.node import Node
from codegenie.sdk.probe import Probe, Skip
from codegenie.sdk.redaction import Identifier
from codegenie.sdk.runner import run, run_per_file
from codegenie.sdk.validation import validated
from codegenie.sdk.xml_reader import Element

# isort: split
# For codegenie's own code.
from codegenie.sdk.json_reader import parse_json as parse_json
from codegenie.sdk.limits import LOCKFILE_BYTES as LOCKFILE_BYTES
from codegenie.sdk.limits import SOURCE_BYTES as SOURCE_BYTES
from codegenie.sdk.paths import ROOT as ROOT
from codegenie.sdk.paths import ancestors as ancestors
from codegenie.sdk.paths import folder_of as folder_of
from codegenie.sdk.paths import glob_regex as glob_regex
from codegenie.sdk.paths import join as join
from codegenie.sdk.paths import matches as matches
from codegenie.sdk.paths import name_of as name_of
from codegenie.sdk.paths import nearest as nearest
from codegenie.sdk.redaction import fingerprint as fingerprint
from codegenie.sdk.redaction import is_secret_name as is_secret_name
from codegenie.sdk.redaction import redact as redact
from codegenie.sdk.redaction import redact_setting as redact_setting
from codegenie.sdk.redaction import redact_variable as redact_variable
from codegenie.sdk.text import decode as decode
from codegenie.sdk.text import line_at as line_at
from codegenie.sdk.toml_reader import parse_toml as parse_toml
from codegenie.sdk.xml_reader import parse_xml as parse_xml
from codegenie.sdk.yaml_reader import parse_yaml as parse_yaml
from codegenie.sdk.yaml_reader import parse_yaml_documents as parse_yaml_documents

# isort: split

if TYPE_CHECKING:
    from codegenie.sdk.shard import Shard, run_shard, shard_results
    from codegenie.sdk.staging import Tree, staged
    from codegenie.sdk.tools import Tool, ToolOutput, understanding
else:
    # Imported on first use, since the fast profile's actions never start a program.
    _LAZY = {
        "shard": ("Shard", "run_shard", "shard_results"),
        "staging": ("Tree", "staged"),
        "tools": ("Tool", "ToolOutput", "understanding"),
    }

    def __getattr__(name: str) -> Any:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(importlib.import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Element",
    "Identifier",
    "InputError",
    "Node",
    "ParseWarning",
    "Probe",
    "ProbeFailure",
    "Shard",
    "Skip",
    "SourceFile",
    "Tool",
    "ToolOutput",
    "TransientFailure",
    "Tree",
    "run",
    "run_extractor",
    "run_per_file",
    "run_shard",
    "shard_results",
    "staged",
    "understanding",
    "validated",
]
