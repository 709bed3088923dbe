"""What a probe is written with. The names in `__all__` are public; docs/writing-a-probe.md is the guide."""

import importlib
from typing import TYPE_CHECKING, Any

from codegenie_schemas import mended_re  # noqa: F401 - imported for its effect.

# isort: split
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
