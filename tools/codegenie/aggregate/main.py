"""The aggregate action's entry point."""

import sys

from codegenie.aggregate.folder import write_context_folder
from codegenie.sdk.output import read_json

if __name__ == "__main__":
    write_context_folder(read_json(sys.argv[1]))
