"""Runs the module of this package that the action's spec names."""

import importlib
import sys

from codegenie.sdk.output import read_json

if __name__ == "__main__":
    spec = read_json(sys.argv[1])
    importlib.import_module(f"codegenie.targets.{spec['step']}").run(spec)
