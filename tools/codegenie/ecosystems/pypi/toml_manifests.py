"""pyproject.toml, with the tables of Poetry, PDM, uv and Hatch; and Pipfile."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie.ecosystems.pypi import requirements_file
from codegenie.ecosystems.pypi.draft import Draft
from codegenie.ecosystems.pypi.requirement import scope_of_group
from codegenie.sdk.paths import folder_of, join
from codegenie_schemas.slices.manifests import Manager, Scope

_PIPFILE_SETTINGS = ("source", "requires", "scripts", "pipenv")


def _lists(root: sdk.Node) -> Iterator[tuple[sdk.Node, Scope, str | None]]:
    """Each list of PEP 508 strings, with its scope and group."""
    project, tool = root["project"], root["tool"]
    yield project["dependencies"], "runtime", None
    for extra, entries in project["optional-dependencies"].items():
        yield entries, "optional", extra
    for group, entries in [*root["dependency-groups"].items(), *tool["pdm"]["dev-dependencies"].items()]:
        yield entries, scope_of_group(group), group
    yield tool["uv"]["dev-dependencies"], "dev", "dev"
    for name, environment in tool["hatch"]["envs"].items():
        for key in ("dependencies", "extra-dependencies"):
            yield environment[key], scope_of_group(name), f"hatch:{name}"
    yield root["build-system"]["requires"], "build", None


def _with_lines(entries: sdk.Node, lines: list[str]) -> Iterator[tuple[str, int | None]]:
    """The strings of an array. The TOML reader knows only the line of its key."""
    line = entries.line if entries.value else None
    for text in entries.texts():
        nearby = range(line, min(line + 50, len(lines) + 1)) if line else ()
        line = next((n for n in nearby if f'"{text}"' in lines[n - 1] or f"'{text}'" in lines[n - 1]), line)
        yield text, line


def _add_poetry(draft: Draft, poetry: sdk.Node) -> None:
    declared = {dependency.name for dependency in draft.dependencies if dependency.scope in ("runtime", "optional")}
    count = len(draft.dependencies)
    draft.require_table(poetry["dependencies"], "runtime")
    # Beside `project.dependencies`, this table only says where a package comes from.
    added = draft.dependencies[count:]
    refined = {
        dependency.name: {"source": dependency.source, "folder": dependency.folder}
        for dependency in added
        if dependency.source != "registry"
    }
    draft.dependencies = [
        dependency.model_copy(update=refined.get(dependency.name)) for dependency in draft.dependencies[:count]
    ]
    draft.dependencies += [dependency for dependency in added if dependency.name not in declared]
    draft.require_table(poetry["dev-dependencies"], "dev", "dev")
    for name, group in poetry["group"].items():
        draft.require_table(group["dependencies"], "runtime" if name == "main" else scope_of_group(name), name)


def _add_dynamic(draft: Draft, file: sdk.SourceFile, root: sdk.Node) -> None:
    dynamic = root["tool"]["setuptools"]["dynamic"]
    for extra, entry in [(None, dynamic["dependencies"]), *dynamic["optional-dependencies"].items()]:
        for path in entry["file"].texts():
            with draft.probe.reading(file):
                other = draft.probe.referenced(join(file.folder, path), file, entry.line)
                requirements_file.include(draft, other, "optional" if extra else "runtime", extra)
    is_found = dynamic["dependencies"] or root["tool"]["poetry"]["dependencies"]
    has_setup = any(join(file.folder, name) in draft.probe.by_path for name in ("setup.py", "setup.cfg"))
    if "dependencies" in root["project"]["dynamic"].texts() and not (is_found or has_setup):
        message = "The dependencies cannot be known without running the build"
        draft.probe.warn("not_static", message, file.path, root["project"]["dynamic"].line)


def _scripts(root: sdk.Node) -> dict[str, str]:
    tool = root["tool"]
    tables = [root["project"]["scripts"], tool["poetry"]["scripts"], tool["pdm"]["scripts"]]
    scripts = {}
    for table in [*tables, tool["hatch"]["envs"]["default"]["scripts"]]:
        for name, entry in table.items():
            steps = entry.texts() or entry["composite"].texts() or entry["shell"].texts() or entry["call"].texts()
            if command := " && ".join(steps) or " ".join(entry["cmd"].texts()):
                scripts[name] = command
    return scripts


def _roots(tool: sdk.Node) -> Iterator[str]:
    yield from tool["setuptools"]["packages"]["find"]["where"].texts()
    yield from (package["from"].text or "." for package in tool["poetry"]["packages"].elements())
    for build in (tool["hatch"]["build"], tool["hatch"]["build"]["targets"]["wheel"]):
        yield from (folder_of(package.rstrip("/")) for package in build["packages"].texts())
        yield from build["sources"].texts()
    yield from tool["pdm"]["build"]["package-dir"].texts()
    yield from tool["uv"]["build-backend"]["module-root"].texts()
    yield from tool["maturin"]["python-source"].texts()


def _manager(tool: sdk.Node, backend: str | None) -> Manager | None:
    """A tool's own settings say more than its build backend, which any manager can use."""
    signs: list[tuple[Manager, object]] = [
        ("uv", "uv" in tool),
        ("poetry", "poetry" in tool),
        ("pdm", set(tool["pdm"].keys()) - {"build", "version"}),
        ("hatch", "envs" in tool["hatch"]),
        ("poetry", backend == "poetry.core.masonry.api"),
        ("pdm", backend == "pdm.backend"),
        ("uv", backend == "uv_build"),
    ]
    return next((manager for manager, sign in signs if sign), None)


def read_pyproject(probe: sdk.Probe, file: sdk.SourceFile, root: sdk.Node) -> Draft:
    project, poetry, backend = root["project"], root["tool"]["poetry"], root["build-system"]["build-backend"]
    draft = Draft(
        probe,
        file.path,
        file.folder,
        manager=_manager(root["tool"], backend.text),
        manager_version=root["tool"]["uv"]["required-version"].text or poetry["requires-poetry"].text,
        name=project["name"].text or poetry["name"].text,
        description=project["description"].text or poetry["description"].text,
        version=project["version"].text or poetry["version"].text,
        python=project["requires-python"].text or poetry["dependencies"]["python"].text,
        scripts=_scripts(root),
        plugins=backend.texts(),
        roots=list(_roots(root["tool"])),
        package_folders=root["tool"]["setuptools"]["package-dir"].text_items(),
    )
    lines = file.text().split("\n")
    for entries, scope, group in _lists(root):
        for text, line in _with_lines(entries, lines):
            draft.require(text, scope, line, group)
    _add_poetry(draft, poetry)
    _add_dynamic(draft, file, root)
    return draft


def read_pipfile(probe: sdk.Probe, file: sdk.SourceFile) -> Draft:
    root = file.toml()
    python = root["requires"]["python_full_version"].text or root["requires"]["python_version"].text
    draft = Draft(probe, file.path, file.folder, manager="pipenv", python=python, scripts=root["scripts"].text_items())
    for category, table in root.items():
        if category == "packages":
            draft.require_table(table, "runtime")
        elif category not in _PIPFILE_SETTINGS:
            draft.require_table(table, scope_of_group(category), category)
    return draft
