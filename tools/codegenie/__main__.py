"""Lets `python -m codegenie` stand for the `codegenie` command."""

import sys

from codegenie.cli.main import main

sys.exit(main())
