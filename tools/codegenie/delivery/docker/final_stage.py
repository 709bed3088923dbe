"""Which ecosystems' dependencies a Dockerfile's final stage ends up with."""

import re

from codegenie.delivery.docker.build_context import stage_sources
from codegenie.sdk.paths import name_of
from codegenie_schemas.route import Installed
from codegenie_schemas.slices.deployment import image_name
from codegenie_schemas.slices.dockerfile import Copy, Dockerfile, Stage

COMPILED = ("go", "cargo", "maven", "nuget", "swift")
# The base images that run an ecosystem's code, and the commands that install its dependencies.
_SIGNS = {
    "npm": (r"node|bun|deno", r"\b(?:npm (?:ci|i|install|prune)|(?:pnpm|bun)\b.* (?:i|install|deploy|prune)|yarn)\b"),
    "pypi": (r"python|pypy|uv$", r"\b(?:pip3? (?:install|wheel|sync)|(?:uv|poetry|pdm|pipenv) (?:sync|install))\b"),
    "gem": (r"ruby", r"\bbundle (?:install|config)\b"),
    "composer": (r"php|composer", r"\bcomposer (?:install|update)\b"),
    "go": (r"golang|^go$", r"\bgo (?:build|install)\b"),
    "cargo": (r"rust|cargo", r"\bcargo\b.* (?:build|install)\b"),
    "maven": (r"maven|gradle|jdk|jre|java|temurin|corretto|tomcat", r"\b(?:mvnw?|gradlew?) "),
    "nuget": (r"^(?:sdk|aspnet|runtime)$", r"\bdotnet (?:build|publish)\b"),
    "swift": (r"swift", r"\bswift build\b"),
}
_LEAVES_OUT_DEVELOPMENT = re.compile(
    r"--omit[= ]dev|--prod\b|--production(?!=false)|--only[= ](?:prod|main)|--no-dev|--without|--no-default-groups"
    r"|config .*without|NODE_ENV=production|BUNDLE_WITHOUT=|UV_NO_DEV=|\bpipenv (?!.*--dev)"
)
_NAMES_DEVELOPMENT = re.compile(r"(?:dev|test)[\w-]*\.txt|(?:dev|test)[\w-]*requirements|\[[^\]]*(?:dev|test)")
_BUILT_OUTPUT = re.compile(r"(?:^|/)(?:dist|build|out|public|static|www|site|_site|html|assets)(?:/|$)")
_DEPENDENCIES_THEMSELVES = re.compile(r"node_modules|standalone|\.output|site-packages|venv|vendor|\.whl|wheels?\b")
_SERVES_FILES = re.compile(r"nginx|httpd|caddy|static-web-server")
_BUILDS_A_SITE = re.compile(
    r"\b(?:mkdocs|zensical|sphinx|hugo|jekyll|mdbook|docusaurus|vitepress|astro|gatsby|eleventy|docs?:build|build:docs?)\b"
)


def _base_name(stage: Stage) -> str:
    return name_of(image_name(stage.base_image)).lower()


def _installs_development(ecosystem: str, commands: list[str], stage: Stage) -> bool:
    if ecosystem in COMPILED or not commands:
        return False
    if ecosystem == "pypi" and all("pip" in command.split() or "pip3" in command.split() for command in commands):
        return any(map(_NAMES_DEVELOPMENT.search, commands))
    settings = " ".join(f"{name}={value}" for name, value in (stage.args | stage.env).items())
    return not _LEAVES_OUT_DEVELOPMENT.search(" ".join([settings, *commands]))


def _carried(copy: Copy, found: Installed, origin: Stage, stage: Stage) -> Installed | None:
    """What a copy from another stage brings along of the dependencies that are there."""
    if found.ecosystem in COMPILED:
        return found
    sources = [source.removeprefix(origin.workdir or "\0") for source in copy.sources]
    if any(map(_DEPENDENCIES_THEMSELVES.search, sources)):
        is_traced = all(re.search(r"standalone|\.output", source) for source in sources)
        return Installed(found.ecosystem, found.with_development and not is_traced, found.lines)
    if _SERVES_FILES.search(_base_name(stage)):
        return None
    if not all(_BUILT_OUTPUT.search(source) or "." in name_of(source).strip(".") for source in sources):
        return found
    # Built files hold dependencies only if they are a bundle that this stage runs.
    return (
        Installed(found.ecosystem, False, found.lines)
        if re.search(_SIGNS[found.ecosystem][0], _base_name(stage))
        else None
    )


def installed_in_final_stage(dockerfile: Dockerfile) -> list[Installed]:
    lines: dict[int, set[int]] = {}
    installed: dict[int, list[Installed]] = {}
    for stage in dockerfile.stages:
        lineage = dockerfile.lineage(stage)
        earlier = {
            name: other for other in dockerfile.stages[: stage.index] for name in (other.name, str(other.index)) if name
        }
        sources = [source for member in lineage for source in stage_sources(member)]
        taken = (lines[earlier[source.context].index] for source in sources if source.context in earlier)
        lines[stage.index] = {source.line for source in sources}.union(*taken)
        found = []
        for ecosystem, (bases, installer) in _SIGNS.items():
            commands = [command for member in lineage for command in member.run if re.search(installer, command)]
            commands = [command for command in commands if not re.search(r" (?:-g|--global)\b", command)]
            if commands or re.search(bases, _base_name(stage)):
                with_development = _installs_development(ecosystem, commands, stage)
                found.append(Installed(ecosystem, with_development, sorted(lines[stage.index])))
        for copy in (copy for member in lineage for copy in member.copy_):
            if origin := earlier.get(copy.from_ or ""):
                found += filter(None, (_carried(copy, there, origin, stage) for there in installed[origin.index]))
        installed[stage.index] = list({repr(entry): entry for entry in found}.values())
    return installed[dockerfile.stages[-1].index]


def ships_documents(dockerfile: Dockerfile) -> bool:
    commands = " ".join(command for stage in dockerfile.stages for command in (*stage.run, stage.base_image))
    final = dockerfile.stages[-1]
    return bool(
        _BUILDS_A_SITE.search(commands) or (_SERVES_FILES.search(_base_name(final)) and len(dockerfile.stages) == 1)
    )
