"""What a convention looks for. The extractor and the probe both name it by its key."""

from typing import NamedTuple

from codegenie.delivery.docker.dockerfile_names import is_dockerfile
from codegenie.sdk.paths import matches, name_of
from codegenie.sdk.redaction import short_digest

# What the stream holds for a file that was not searched. Otherwise it holds a list of lines.
UNREADABLE = "unreadable"


class Search(NamedTuple):
    kind: str
    pattern: str | None
    file_glob: str | None

    @property
    def key(self) -> str:
        return short_digest(self)

    def covers(self, path: str) -> bool:
        glob = (self.file_glob or "**").removeprefix("./").lstrip("/")
        if path.startswith(".codegenie/conventions/") and not glob.startswith(".codegenie/"):
            return False  # A rule's own text would match it.
        if self.kind.startswith("dockerfile") and is_dockerfile(name_of(path)) == "no":
            return False
        names_a_folder = glob.endswith("/") or self.kind == "missing_file"
        return matches(glob, path) or (names_a_folder and matches(f"{glob.rstrip('/')}/**", path))
