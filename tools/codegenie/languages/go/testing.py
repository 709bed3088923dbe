"""Finds the tests of Go."""

import re
from collections.abc import Iterator

from codegenie.languages.repository import Found, Repository, relative
from codegenie.sdk.paths import folder_of, join, nearest
from codegenie_schemas.slices.test_inventory import Invocation

_IGNORED_BY_GO = re.compile(r"(?:^|/)(?:[_.]|testdata/)")
_WANTED_TAG = re.compile(r"(?<![!\w.])[\w.]+")
# The toolchain sets these itself: https://pkg.go.dev/cmd/go#hdr-Build_constraints
_SET_BY_GO = re.compile(
    r"go1\.\d+|goexperiment\..*|gc|gccgo|cgo|race|msan|asan|unix|aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux"
    r"|netbsd|openbsd|plan9|solaris|wasip1|windows|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm"
)


def _tags(constraint: str) -> str:
    """Without them a file is left out, and `go test` still passes."""
    wanted = _WANTED_TAG.findall(re.sub(r"!\([^()]*\)", "", constraint))
    return ",".join(dict.fromkeys(tag for tag in wanted if not _SET_BY_GO.fullmatch(tag)))


def find(repository: Repository) -> Iterator[Found]:
    literals = repository.probe.stream("literals", concerns=lambda _: False)
    workspaces = {folder_of(path) for path in repository.with_extension("work") if path.endswith("go.work")}
    in_a_workspace = {manifest.folder for manifest in repository.manifests("go") if manifest.workspace}
    for path in repository.with_extension("go"):
        if not path.endswith("_test.go"):
            continue
        found = repository.run_by_build(path, "go", ("go",))
        inner, constraint = relative(path, found.project) or path, literals.get(path, {}).get("build_constraint") or ""
        if _IGNORED_BY_GO.search(inner) or constraint == "ignore":
            continue
        # Under a go.work that does not name its module, Go refuses to build it.
        is_left_out = nearest(join(found.project, "go.mod") or "", workspaces) and found.project not in in_a_workspace
        tags = _tags(constraint)
        command = ("GOWORK=off " if is_left_out else "") + (f"go test -tags {tags}" if tags else "go test")
        if found.command:
            invocation = Invocation(command=command, runs_all_alone=False)
            found = found._replace(invocation=invocation, argument=f"./{folder_of(inner)}".removesuffix("/."))
        yield found._replace(command=f"{command} ./...") if tags or is_left_out else found
