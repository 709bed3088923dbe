"""How Mocha chooses its files, from its config and its command line together."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from codegenie.languages.ecmascript.testing.js_globs import is_glob
from codegenie.languages.ecmascript.testing.js_settings import Selection, Settings, globbed, module_at
from codegenie.sdk.paths import ROOT, join

_ALIASES = {"-r": "require", "--exclude": "ignore", "--watch-extensions": "extension"}
_TAKES_A_VALUE = re.compile(
    r"-[rRtsgfuOjnp]|--(?:require|reporter(?:-options?)?|timeouts?|slow|f?grep|ui|jobs|retries|file|ignore|exclude|spec"
    r"|extension|config|package|opts|globals?|compilers|node-option|loader|import|project|watch-\w+)"
)
_OUTPUT_FOLDER = re.compile(r"(?:\./)?\.?(?:build|dist|lib|out|tmp|compiled)[^/]*/")


def _options(arguments: list[str]) -> dict[str, list[str]]:
    options: dict[str, list[str]] = defaultdict(list)
    words = iter(arguments)
    for word in words:
        flag, _, value = word.partition("=")
        if not word.startswith("-"):
            options["spec"].append(word)
        else:
            value = value or (next(words, "") if _TAKES_A_VALUE.fullmatch(flag) else "")
            options[_ALIASES.get(flag, flag.lstrip("-"))].append(value)
    return options


def _in_sources(settings: Settings, spec: str) -> str:
    """Where the sources are of a path into compiled output, such as `build/test/*.js`."""

    def exists(glob: str) -> bool:
        start = join(settings.folder, re.split(r"/?[^/]*[*?{(\[]", glob)[0] or ".") or ""
        return settings.repository.is_folder(start) or module_at(settings.repository, start) is not None

    if not _OUTPUT_FOLDER.match(spec) or exists(spec):
        return spec
    parts = spec.removeprefix("./").split("/")
    tails = ["/".join(parts[count:]) for count in range(1, len(parts))]
    source = next((variant for tail in tails for variant in (tail, f"src/{tail}") if exists(variant)), spec)
    return re.sub(r"\.[cm]?js$", ".?(c|m)[jt]s?(x)", source) if is_glob(source) else source


def _legacy_arguments(settings: Settings) -> list[str]:
    file = settings.repository.probe.by_path.get(join(settings.folder, "test/mocha.opts") or "")
    return [word.strip("\"'") for word in re.sub(r"(?m)^#.*", "", file.text()).split()] if file else []


def mocha(settings: Settings, arguments: list[str]) -> Iterator[Selection]:
    options = _options([*_legacy_arguments(settings), *arguments])

    def setting(*keys: str) -> list[str]:
        return [value for key in keys for value in (*settings.texts(key), *options[key])]

    folder, repository = settings.folder, settings.repository
    extensions = [item.strip(". ") for value in setting("extension") for item in value.split(",")] or [
        "js",
        "cjs",
        "mjs",
    ]
    depth = "**/" if settings.flag("recursive") or "recursive" in options else ""
    globs = []
    for written in setting("spec") or ["test"]:
        spec = _in_sources(settings, written)
        if repository.is_folder(join(folder, spec) or ""):
            endings = extensions if spec == written else [*extensions, "ts", "tsx"]
            globs += [f"{spec}/{depth}[!.]*.{ending}" for ending in endings]
        else:
            globs += [
                spec,
                *(f"{spec.removesuffix('.js')}.{ending}" for ending in (*extensions, "ts") if not is_glob(spec)),
            ]
    loaded_first = (join(folder, _in_sources(settings, name)) for name in setting("require", "file"))
    setup_files = [path for stem in loaded_first if (path := module_at(repository, stem))]
    yield replace(globbed([ROOT], folder, globs, setting("ignore", "exclude")), setup_files=setup_files)
