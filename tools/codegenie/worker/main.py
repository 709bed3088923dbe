"""Runs one built-in program, or with --persistent_worker each that Bazel asks for.

Usage: main.py @FILE, where FILE has three lines: the ruleset's folder, the program's main file, and its spec.
"""

import sys
from pathlib import Path

from codegenie.worker.program import Program
from codegenie.worker.server import serve

if __name__ == "__main__":
    if "--persistent_worker" in sys.argv:
        serve()
    else:
        Program(*Path(sys.argv[1].removeprefix("@")).read_text().splitlines()).run()
