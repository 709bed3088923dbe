"""How a project's Python is started, so that its test runner is installed there."""

import shlex

from codegenie.languages.repository import Repository

_RUNS = {"uv": "uv run", "poetry": "poetry run", "pdm": "pdm run", "pipenv": "pipenv run", "pip": "", "hatch": ""}


def _uv_options(repository: Repository, folder: str, workspace: str | None) -> str:
    """uv installs only the group `dev` unasked, and no extra."""
    manifests = repository.manifests("pypi")
    own = [needed for manifest in manifests if manifest.folder == folder for needed in manifest.dependencies]
    if runners := [needed for needed in own if needed.name.startswith("pytest")]:
        wanted = (
            f" --{'extra' if n.scope == 'optional' else 'group'} {shlex.quote(n.group)}" for n in runners if n.group
        )
        return "".join(dict.fromkeys(option for option in wanted if option != " --group dev"))
    return " --all-packages" if workspace not in (None, folder) else ""


def launcher_of(repository: Repository, path: str) -> str:
    """What goes before `python`."""
    project = repository.build_of(path, _RUNS)
    if project is None or not _RUNS[project.tool]:
        return ""
    options = _uv_options(repository, project.path, project.workspace) if project.tool == "uv" else ""
    return f"{_RUNS[project.tool]}{options} "
