"""Reports how each project is built, tested and linted."""

from codegenie import sdk
from codegenie.ecosystems.bazel import workspace as bazel
from codegenie.ecosystems.builds import managed, standalone
from codegenie.ecosystems.builds.pins import Pins
from codegenie.ecosystems.builds.tree import Tree
from codegenie.ecosystems.npm.task_runners import runner_projects
from codegenie.sdk.paths import ancestors
from codegenie_schemas.slices.build_system import BuildFacts, Project
from codegenie_schemas.slices.language_detection import LanguageFacts
from codegenie_schemas.slices.manifests import ManifestFacts

# The languages that tools build. Where languages do not decide between two tools, this order does.
_LANGUAGES = {
    "maven gradle sbt": "java kotlin scala groovy",
    "cargo": "rust",
    "go": "go",
    "dotnet msbuild": "csharp fsharp visual-basic",
    "swiftpm": "swift",
    "composer": "php",
    "pnpm yarn-berry yarn-classic bun npm": "typescript javascript vue svelte astro",
    "uv poetry pdm hatch pipenv pip": "python jupyter",
    "bundler rake": "ruby",
    "cmake meson make ninja": "c cpp cuda fortran objective-c",
}
_BUILDS = {tool: languages.split() for tools, languages in _LANGUAGES.items() for tool in tools.split()}


def _main_first(projects: list[Project], facts: LanguageFacts | None) -> list[Project]:
    """In one folder, Bazel or Pants leads, and then the tool whose languages have most files there."""
    tools_in: dict[str, dict[str, int]] = {}
    for project in projects:
        tools_in.setdefault(project.path, {})[project.tool] = 0
    contested = {folder: tools for folder, tools in tools_in.items() if len(tools) > 1}
    for language in facts.languages if facts and contested else []:
        for folder in (folder for path in language.files for folder in ancestors(path) if folder in contested):
            for tool in contested[folder]:
                contested[folder][tool] += language.name in _BUILDS.get(tool, ())

    def rank(project: Project) -> tuple[str, bool, int, int, bool]:
        order = list(_BUILDS).index(project.tool) if project.tool in _BUILDS else -1
        is_solution = project.file.endswith((".sln", ".slnx"))
        return project.path, order >= 0, -tools_in[project.path][project.tool], order, not is_solution

    return sorted(projects, key=lambda project: (rank(project), project.file))


def gather(probe: sdk.Probe) -> BuildFacts | sdk.Skip:
    tree, pins = Tree(probe), Pins(probe)
    manifests = probe.facts_of("manifests", ManifestFacts)
    read = {manifest.path for manifest in manifests.manifests} if manifests else set()
    for warning in probe.outcome_of("manifests").get("warnings", []):
        if warning["path"] not in read and warning["code"] != "not_static":
            probe.warn("incomplete_input", "The manifests probe has a warning about this file", warning["path"])
    projects = list(managed.projects(tree, pins, manifests)) if manifests else []
    bazel_projects, modules, targets = bazel.read(tree, pins)
    projects += [*standalone.projects(tree, pins, projects), *bazel_projects]
    if not projects:
        return sdk.Skip()
    ordered = _main_first(projects, probe.facts_of("language_detection", LanguageFacts))
    runners = list(runner_projects(probe, manifests.manifests if manifests else []))
    return BuildFacts(projects=ordered, bazel_modules=modules, bazel_targets=targets, runner_projects=runners)


if __name__ == "__main__":
    sdk.run(gather)
