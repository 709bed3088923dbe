"""What a probe is written with. Every name here is public; docs/writing-a-probe.md is the guide."""

import importlib
from typing import TYPE_CHECKING, Any

from codegenie.sdk import startup  # noqa: F401 - imported for its effect.
from codegenie.sdk.errors import InputError, ParseWarning, ProbeFailure, TransientFailure
from codegenie.sdk.extractor import run_extractor
from codegenie.sdk.files import SourceFile
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.limits import LOCKFILE_BYTES, SOURCE_BYTES
from codegenie.sdk.node import Node
from codegenie.sdk.paths import ROOT, ancestors, folder_of, glob_regex, join, matches, name_of, nearest
from codegenie.sdk.probe import Probe, Skip
from codegenie.sdk.redaction import Identifier, fingerprint, is_secret_name, redact, redact_setting, redact_variable
from codegenie.sdk.runner import run, run_per_file
from codegenie.sdk.text import decode, line_at
from codegenie.sdk.toml_reader import parse_toml
from codegenie.sdk.validation import validated
from codegenie.sdk.xml_reader import Element, parse_xml
from codegenie.sdk.yaml_reader import parse_yaml, parse_yaml_documents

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
    "LOCKFILE_BYTES",
    "ROOT",
    "SOURCE_BYTES",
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
    "ancestors",
    "decode",
    "fingerprint",
    "folder_of",
    "glob_regex",
    "is_secret_name",
    "join",
    "line_at",
    "matches",
    "name_of",
    "nearest",
    "parse_json",
    "parse_toml",
    "parse_xml",
    "parse_yaml",
    "parse_yaml_documents",
    "redact",
    "redact_setting",
    "redact_variable",
    "run",
    "run_extractor",
    "run_per_file",
    "run_shard",
    "shard_results",
    "staged",
    "understanding",
    "validated",
]
