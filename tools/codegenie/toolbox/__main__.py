"""What `codegenie.installed_tools()` runs: prints the tools of this machine, and the file that changes with them."""

import json

from codegenie.toolbox.catalog import stamp_file
from codegenie.toolbox.discovery import describe_all

if __name__ == "__main__":
    print(json.dumps({"tools": describe_all(), "stamp": str(stamp_file())}))
