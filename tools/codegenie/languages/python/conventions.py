"""What Python's tools load with no import: pytest's plugins, Django's parts, and modules that settings name."""

import re

from codegenie.languages.references.literals import modules_named, modules_named_in
from codegenie.languages.references.sources import Sources
from codegenie.sdk.paths import folder_of, name_of

_RUNNERS = ("pytest", "unittest", "unknown")
_PROJECT_SETTINGS = ("pyproject.toml", "pytest.ini", ".pytest.ini", "pytest.toml", "setup.cfg", "tox.ini")
_SECTION = re.compile(r"(?m)^(?=\[)")
_LOADED_FOR_TESTS = re.compile(r"\[[^\]]*(?:pytest|entry[-_]points|plugins|testenv)")
_PLUGIN_OPTION = re.compile(r"""(?:-p|--ds|DJANGO_SETTINGS_MODULE)["', =:]+(\w+)(?![\w.:])""")
# Django imports these of each installed application, as it starts or makes the test database.
_DJANGO_PART = re.compile(
    r"(?:^|/)(?:(?:\w*settings\w*|apps|models|admin|checks)\.py|(?:settings|models|admin|migrations|templatetags|management)/.*\.py)$"
)


def _any_module(sources: Sources, name: str, user: str) -> list[str]:
    return modules_named(sources, f"{name}:any", user, "python")


def _named_in_settings(sources: Sources) -> None:
    for file in sources.probe.matching("**/*.{cfg,ini,toml,yaml,yml}"):
        text, is_projects_own = file.text_if_readable(), file.name in _PROJECT_SETTINGS
        if is_projects_own:
            text = "".join(section for section in _SECTION.split(text) if _LOADED_FOR_TESTS.match(section))
        modules = modules_named_in(sources, text, file.path, "python")
        if is_projects_own:
            modules += [path for name in _PLUGIN_OPTION.findall(text) for path in _any_module(sources, name, file.path)]
            sources.load_for_suites(modules, file.folder, _RUNNERS)
        else:
            sources.refer(file.path, modules, "names")


def _django(sources: Sources) -> None:
    projects = {folder_of(path) for path in sources.files if name_of(path) == "manage.py"}
    for manifest in sources.manifests:
        if any(dependency.name in ("django", "pytest-django") for dependency in manifest.dependencies):
            projects.add(manifest.folder)
    for project in projects:
        sources.load_for_suites(filter(_DJANGO_PART.search, sources.under(project)), project, _RUNNERS)


def find(sources: Sources) -> None:
    for user, name in sources.literals("plugin"):
        sources.refer(user, _any_module(sources, name, user), "loads")
    _named_in_settings(sources)
    _django(sources)
