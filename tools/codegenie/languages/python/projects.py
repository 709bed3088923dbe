"""Python projects: the folders that each puts on the import path, and the distributions that it depends on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from codegenie import sdk
from codegenie.sdk.paths import folder_of, join

_REQUIREMENT_NAME = re.compile(r"\s*([A-Za-z0-9][\w.-]*)")
# In setup.py, setup.cfg and pytest's files. Only literal values are seen, since setup.py is never run.
_STATED_FOLDERS = (
    re.compile(r"""find_(?:namespace_)?packages\(\s*(?:where\s*=\s*)?["']([^"'\n]+)["']"""),
    re.compile(r"(?m)^(?:where|pythonpath)[ \t]*=(.*(?:\n[ \t]+\S.*)*)"),
)
_PACKAGE_FOLDERS = re.compile(
    r"""package_dir["']?\s*[=:]\s*\{([^{}]{0,2000})|(?m:^package_dir[ \t]*=(.*(?:\n[ \t]+\S.*)*))"""
)
_PACKAGE_FOLDER = re.compile(r"""(?m)(?:["']|^[ \t]*)([\w.]*)(?:["']\s*:\s*["']|[ \t]*=[ \t]*)([^"'\s]+)""")
_LOCAL_REQUIREMENT = re.compile(r"\s*(?:-e\s*|--editable[\s=]+)?(?:file:)?(\.[^\s\[#;]*)")
_STATED_NAME = re.compile(r"""(?m)^name[ \t]*=[ \t]*([\w.-]+)$|\bname\s*=\s*["']([\w.-]+)["']""")
_STATED_REQUIREMENTS = re.compile(
    r"(?m)^install_requires[ \t]*=(.*(?:\n[ \t]+\S.*)*)|install_requires\s*=\s*\[([^\]]{0,9999})"
)
_FILES = ("pyproject.toml", "setup.cfg", "setup.py", "pytest.ini", "tox.ini")


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


@dataclass
class Project:
    name: str = ""
    is_installable: bool = False
    roots: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)  # A package whose folder has another name.
    dependencies: set[str] = field(default_factory=set)
    required_folders: list[str] = field(default_factory=list)  # As in `-e ../common`.


def _stated_roots(tool: sdk.Node) -> Iterator[str]:
    yield from tool["setuptools"]["packages"]["find"]["where"].texts()
    yield from (it["from"].text or "." for it in tool["poetry"]["packages"].elements())
    for build in (tool["hatch"]["build"], tool["hatch"]["build"]["targets"]["wheel"]):
        yield from (folder_of(package.rstrip("/")) for package in build["packages"].texts())
        yield from build["sources"].texts()
    yield from tool["pdm"]["build"]["package-dir"].texts()
    yield from tool["uv"]["build-backend"]["module-root"].texts()
    yield from tool["maturin"]["python-source"].texts()
    for pytest in (tool["pytest"], tool["pytest"]["ini_options"]):
        yield from (folder for text in pytest["pythonpath"].texts() for folder in text.split())


def _requirements(root: sdk.Node) -> Iterator[str]:
    poetry = root["tool"]["poetry"]
    groups = [*root["project"]["optional-dependencies"].items(), *root["dependency-groups"].items()]
    for listed in (root["project"]["dependencies"], root["tool"]["uv"]["dev-dependencies"], *dict(groups).values()):
        yield from listed.texts()
    for table in (poetry, *dict(poetry["group"].items()).values()):
        yield from table["dependencies"].keys() + table["dev-dependencies"].keys()


def _read(file: sdk.SourceFile, project: Project) -> None:
    package_folders: dict[str, str] = {}
    if file.name == "pyproject.toml":
        root = file.toml()
        name = root["project"]["name"].text or root["tool"]["poetry"]["name"].text
        folders, requirements = list(_stated_roots(root["tool"])), list(_requirements(root))
        package_folders = root["tool"]["setuptools"]["package-dir"].text_items()
    elif file.name.endswith(".txt"):
        name, folders, requirements = None, [], file.text().split("\n")
    else:
        text = file.text()
        named = _STATED_NAME.search(text) if file.name.startswith("setup.") else None
        name = named and (named[1] or named[2])
        folders = [folder for pattern in _STATED_FOLDERS for found in pattern.findall(text) for folder in found.split()]
        for table in _PACKAGE_FOLDERS.findall(text):
            package_folders.update(_PACKAGE_FOLDER.findall("".join(table)))
        requirements = [
            it for found in _STATED_REQUIREMENTS.findall(text) for it in re.split(r"""["'\n]""", "".join(found))
        ]
    project.name = project.name or normalized(name or "")
    project.is_installable |= bool(name) or (file.name == "setup.py" and "setup(" in file.text())
    for package, folder in package_folders.items():
        if not package:
            folders.insert(0, folder)
        elif place := join(file.folder, folder):
            project.renamed[package] = place
    local = (found[1] for it in requirements if (found := _LOCAL_REQUIREMENT.match(it)))
    project.required_folders += filter(None, (join(file.folder, folder) for folder in local))
    project.roots += filter(None, (join(file.folder, folder) for folder in folders))
    project.dependencies.update(normalized(found[1]) for it in requirements if (found := _REQUIREMENT_NAME.match(it)))


def read_projects(probe: sdk.Probe) -> dict[str, Project]:
    projects: dict[str, Project] = {}
    for file in probe.files:
        if file.name in _FILES or file.name.endswith(".txt"):
            project = projects.setdefault(file.folder, Project())
            with probe.reading(file):
                _read(file, project)
            if file.name == "setup.py" and project == Project():  # A module that merely has that name.
                del projects[file.folder]
    for project in projects.values():
        project.dependencies.update(projects[it].name for it in project.required_folders if it in projects)
        project.dependencies.discard("")
    return projects
