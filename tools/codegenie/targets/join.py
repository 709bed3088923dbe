"""Puts monorepo-context.yaml and the targets' contexts into one folder."""

import shutil
from pathlib import Path
from typing import TypedDict

from codegenie.sdk.output import read_json
from codegenie.targets.listing import folder_name
from codegenie_schemas.envelope import Target


class Spec(TypedDict):
    folder: str
    parts: list[str]
    contexts: list[str]
    whole: str | None  # The whole repository's context, if the parts share its code.


def _copy(source: Path, place: Path) -> None:
    shutil.copytree(source, place, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for folder in (place, place / "targets"):  # It has taken the mode of Bazel's output, which is read-only.
        if folder.is_dir():
            folder.chmod(0o755)


def run(spec: Spec) -> None:
    out = Path(spec["folder"])
    (out / "targets").mkdir(parents=True, exist_ok=True)
    for part in map(Path, spec["parts"]):
        if part.is_dir():  # A sandbox may leave out an empty one.
            _copy(part, out)
    for context in map(Path, spec["contexts"]):
        place = (
            out / "targets" / folder_name(Target.model_validate(read_json(f"{context}/raw/envelope.json")["target"]))
        )
        if not place.exists():
            _copy(context, place)
    if spec["whole"] and (code := Path(spec["whole"], "raw/code")).is_dir():
        _copy(code, out / "raw/code")
