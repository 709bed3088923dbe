"""Tells a file's language from its name."""

from codegenie_schemas.slices.language_detection import LanguageKind

# A word with a leading dot is an extension; any other is a whole name. All are lower case.
_LANGUAGES: dict[LanguageKind, dict[str, str]] = {
    "programming": {
        "assembly": ".asm .s",
        "astro": ".astro",
        "c": ".c .h",
        "clojure": ".clj .cljc .cljs",
        "cobol": ".cbl .cob",
        "coffeescript": ".coffee",
        "cpp": ".c++ .cc .cpp .cxx .hh .hpp .hxx",
        "crystal": ".cr",
        "csharp": ".cs .cshtml .razor",
        "cuda": ".cu .cuh",
        "dart": ".dart",
        "elixir": ".ex .exs",
        "elm": ".elm",
        "erlang": ".erl .hrl",
        "fortran": ".f .f03 .f90 .f95",
        "fsharp": ".fs .fsi .fsx",
        "go": ".go",
        "groovy": ".groovy",
        "haskell": ".hs",
        "java": ".java",
        "javascript": ".cjs .js .jsx .mjs",
        "julia": ".jl",
        "jupyter": ".ipynb",
        "kotlin": ".kt .kts",
        "lua": ".lua",
        "nim": ".nim",
        "objective-c": ".m .mm",
        "ocaml": ".ml .mli",
        "perl": ".pl .pm",
        "php": ".php",
        "python": ".py .pyi .pyx",
        "r": ".r",
        "ruby": ".rb",
        "rust": ".rs",
        "scala": ".scala",
        "solidity": ".sol",
        "svelte": ".svelte",
        "swift": ".swift",
        "typescript": ".cts .mts .ts .tsx",
        "visual-basic": ".vb",
        "vue": ".vue",
        "zig": ".zig",
    },
    "support": {
        "batch": ".bat .cmd",
        "bicep": ".bicep",
        "cmake": ".cmake cmakelists.txt",
        "dockerfile": ".dockerfile containerfile dockerfile",
        "gradle": ".gradle build.gradle.kts settings.gradle.kts",
        "graphql": ".gql .graphql",
        "hcl": ".hcl .nomad .tf .tfvars",
        "jsonnet": ".jsonnet .libsonnet",
        "makefile": ".mk gnumakefile makefile",
        "nix": ".nix",
        "powershell": ".ps1 .psm1",
        "protobuf": ".proto",
        "shell": ".bash .sh .zsh",
        "sql": ".sql",
        "starlark": ".bazel .bzl .star",
    },
    "markup": {"css": ".css .less .sass .scss", "html": ".htm .html"},
    "data": {"json": ".json .json5 .jsonc", "toml": ".toml", "xml": ".xml", "yaml": ".yaml .yml"},
    "prose": {"asciidoc": ".adoc", "markdown": ".markdown .md .mdx", "restructuredtext": ".rst", "tex": ".tex"},
}

KIND_OF = {language: kind for kind, languages in _LANGUAGES.items() for language in languages}
_BY_WORD = {word: name for group in _LANGUAGES.values() for name, words in group.items() for word in words.split()}
_LINGUIST_NAMES = {"c++": "cpp", "c#": "csharp", "f#": "fsharp"}


def language_of(file_name: str) -> str | None:
    if file_name in ("BUILD", "WORKSPACE"):
        return "starlark"
    name = file_name.lower()
    stem, dot, extension = name.rpartition(".")
    return _BY_WORD.get(name) or _BY_WORD.get(dot + extension) or ("dockerfile" if stem == "dockerfile" else None)


def from_linguist(name: str) -> str:
    return _LINGUIST_NAMES.get(name.lower(), name.lower())


def header_language(counts: dict[str, int]) -> str:
    """A `.h` file belongs to whichever of C and its relatives has most other files."""
    return max(("c", "cpp", "objective-c"), key=lambda language: counts.get(language, 0))
