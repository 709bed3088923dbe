"""What `@codegenie_sources` runs: writes the listing here, and prints what Bazel must watch to keep it current.

Usage: python -m codegenie.sources ROOT FOLDERS_AS_JSON
"""

import json
import os
import sys
from pathlib import Path

from codegenie.sources.config import CONFIG_PATH
from codegenie.sources.discovery import unignored_folders
from codegenie.sources.errors import ListingError
from codegenie.sources.history import history_json
from codegenie.sources.listing import Listing, list_files
from codegenie.sources.shards import listing_json


def _is_utf8(path: str) -> bool:
    return os.fsencode(path).decode(errors="replace") == path


def _watched(listing: Listing, outside: dict[str, Path]) -> dict[str, list[str]]:
    root, repositories = listing.root, listing.discovery.repositories
    folders = {
        *listing.discovery.walked,
        *(Path(folder) for git in repositories for folder in unignored_folders(git)),
        *(root / folder for folder in {os.path.dirname(entry.path) for entry in listing.entries}),
    }
    files = {
        root / CONFIG_PATH,
        *(root / location for location in outside.values()),
        *(file for folder in folders if os.path.isfile(file := folder / ".gitignore")),
        *(file for git in repositories for file in git.state_files()),
        # Pointing a link elsewhere changes no folder's entries.
        *(root / entry.path for entry in listing.entries if entry.kind != "file" and os.path.isfile(root / entry.path)),
    }
    return {
        "folders": sorted(filter(_is_utf8, map(str, folders))),
        "files": sorted(
            str(file) for file in files if _is_utf8(str(file)) and (os.access(file, os.R_OK) or not file.exists())
        ),
    }


def main(root: str, folders_json: str) -> None:
    outside = {name: Path(path) for name, path in json.loads(folders_json).items()}
    try:
        listing = list_files(Path(root), outside.items())
        Path("listing.json").write_bytes(listing_json(listing))
        Path("history.json").write_bytes(history_json(listing))
        print(json.dumps(_watched(listing, outside), ensure_ascii=False))
    except ListingError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
