"""What a person runs: the scripts and Makefiles that build images, check code or generate it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codegenie.delivery.ci.jobs import call_of
from codegenie.delivery.ci.purposes import command_purposes
from codegenie.delivery.joins.known import Known
from codegenie.delivery.scripts import makefile
from codegenie.delivery.scripts.following import Follower, Run, parsed_makefile
from codegenie.delivery.scripts.programs import is_of_interest
from codegenie.sdk.paths import ROOT, folder_of, name_of
from codegenie.syntax.roles import is_among_tests
from codegenie_schemas.slices.ci import Call

_USES_CONTAINERS = re.compile(r"(?i)\b(?:docker|podman|buildah|nerdctl)\b")
_CHECKS_OR_GENERATES = re.compile(
    r"(?:unit-?)?tests?(?:-unit)?|check|lint|vet|type-?check|mypy|[\w-]*(?:gen|generate|protos?)"
)
_MOST_TARGETS = 200


class Task(NamedTuple):
    """A script or a target. The first of its runs is the command that starts it."""

    path: str
    runs: list[Run]

    def calls(self) -> list[Call]:
        return [call_of(run, {}) for run in self.runs if is_of_interest(run.words) or command_purposes(run.words)]


def _task(known: Known, path: str, command: str, folder: str) -> Task:
    return Task(path, list(Follower(known.text_of).runs(((None, command),), {}, folder, path)))


def local_tasks(known: Known) -> Iterator[Task]:
    for path in sorted(known.readable):
        is_makefile = name_of(path) in makefile.NAMES
        if not (
            is_makefile
            or (known.dockerfiles and not name_of(path).endswith(("ignore", ".py", ".ini", ".gradle", ".kts")))
        ):
            continue
        text = known.text_of(path) or ""
        uses_containers = bool(known.dockerfiles and _USES_CONTAINERS.search(text))
        if is_makefile and not is_among_tests(path):
            for target in parsed_makefile(text).targets()[:_MOST_TARGETS]:
                if re.fullmatch(r"\w[\w./-]*", target) and (uses_containers or _CHECKS_OR_GENERATES.fullmatch(target)):
                    yield _task(known, path, f"make {target}", folder_of(path))
        elif uses_containers and not is_makefile and re.fullmatch(r"[\w./-]+", path):
            # A script does not say where it is started: beside its Dockerfile if it has one, else at the root.
            is_beside_one = f"{folder_of(path)}/Dockerfile" in known.files
            yield _task(
                known, path, f"./{name_of(path) if is_beside_one else path}", folder_of(path) if is_beside_one else ROOT
            )
