"""The one table of languages. `languages.bzl` is made from it by `tools/test --update-golden`."""

from typing import Literal, NamedTuple

Kind = Literal["programming", "support", "markup", "data", "prose"]


class Language(NamedTuple):
    """A language has several rows where its files are read in different ways."""

    name: str
    files: str  # Words in lower case: one with a leading dot is an extension, and any other is a whole name.
    family: str | None = None  # Only files of one family can import one another.
    reader: str | None = None  # The package in `codegenie.languages` that reads it.
    grammar: str | None = None  # As `syntax.trees` names it.
    kind: Kind = "programming"

    @property
    def imports_are_read(self) -> bool:
        return self.reader is not None

    @property
    def extensions(self) -> tuple[str, ...]:
        return tuple(word for word in self.files.split() if word.startswith("."))


LANGUAGES = (
    Language("assembly", ".asm .s", "c", "c"),
    Language("astro", ".astro", "ecmascript", "ecmascript", "typescript"),
    Language("c", ".c .h", "c", "c", "cpp"),
    Language("clojure", ".clj .cljc .cljs", "jvm"),
    Language("cobol", ".cbl .cob"),
    Language("coffeescript", ".coffee", "ecmascript"),
    Language("cpp", ".c++ .cc .cpp .cxx .hh .hpp .hxx .inl .ipp .tcc", "c", "c", "cpp"),
    Language("crystal", ".cr"),
    Language("csharp", ".cs", "dotnet", "csharp", "c_sharp"),
    Language("csharp", ".cshtml .razor", "dotnet"),
    Language("cuda", ".cu .cuh", "c", "c", "cpp"),
    Language("dart", ".dart"),
    Language("elixir", ".ex .exs", "beam"),
    Language("elm", ".elm"),
    Language("erlang", ".erl .hrl", "beam"),
    Language("fortran", ".f .f03 .f90 .f95"),
    Language("fsharp", ".fs .fsi .fsx", "dotnet"),
    Language("go", ".go", "go", "go", "go"),
    Language("groovy", ".groovy", "jvm"),
    Language("haskell", ".hs"),
    Language("java", ".java", "jvm", "jvm", "java"),
    Language("javascript", ".js .jsx .mjs .cjs", "ecmascript", "ecmascript", "javascript"),
    Language("julia", ".jl"),
    Language("jupyter", ".ipynb", "python"),
    Language("kotlin", ".kt .kts", "jvm", "jvm", "kotlin"),
    Language("lua", ".lua"),
    Language("nim", ".nim"),
    Language("objective-c", ".m .mm", "c", "c"),
    Language("ocaml", ".ml .mli"),
    Language("perl", ".pl .pm"),
    Language("php", ".php", "php", "php", "php"),
    Language("python", ".py .pyi", "python", "python", "python"),
    Language("python", ".pxd .pxi .pyx", "python"),
    Language("r", ".r"),
    Language("ruby", ".rb", "ruby", "ruby", "ruby"),
    Language("rust", ".rs", "rust", "rust", "rust"),
    Language("scala", ".scala", "jvm"),
    Language("solidity", ".sol"),
    Language("svelte", ".svelte", "ecmascript", "ecmascript", "javascript"),
    Language("swift", ".swift"),
    Language("typescript", ".ts .mts .cts", "ecmascript", "ecmascript", "typescript"),
    Language("typescript", ".tsx", "ecmascript", "ecmascript", "tsx"),
    Language("visual-basic", ".vb", "dotnet"),
    Language("vue", ".vue", "ecmascript", "ecmascript", "javascript"),
    Language("zig", ".zig"),
    Language("batch", ".bat .cmd", kind="support"),
    Language("bicep", ".bicep", kind="support"),
    Language("cmake", ".cmake cmakelists.txt", kind="support"),
    Language("cue", ".cue", kind="support"),
    Language("dockerfile", ".dockerfile containerfile dockerfile", kind="support"),
    Language("gradle", ".gradle", kind="support"),
    Language("gradle", "build.gradle.kts settings.gradle.kts", "jvm", "jvm", "kotlin", kind="support"),
    Language("graphql", ".gql .graphql", kind="support"),
    Language("hcl", ".hcl .nomad .tf .tfvars", kind="support"),
    Language("include", ".inc", "c", "c", "cpp", kind="support"),
    Language("jsonnet", ".jsonnet .libsonnet", kind="support"),
    Language("makefile", ".mk gnumakefile makefile", kind="support"),
    Language("nix", ".nix", kind="support"),
    Language("powershell", ".ps1 .psm1", kind="support"),
    Language("protobuf", ".proto", "protobuf", "protobuf", kind="support"),
    Language("shell", ".bash .sh .zsh", kind="support"),
    Language("sql", ".sql", kind="support"),
    Language("starlark", ".bazel .bzl .star build workspace", "starlark", "starlark", "python", kind="support"),
    Language("css", ".css .less .sass .scss", "ecmascript", "ecmascript", kind="markup"),
    Language("html", ".htm .html", kind="markup"),
    Language("json", ".json .json5 .jsonc", "ecmascript", kind="data"),
    Language("toml", ".toml", kind="data"),
    Language("xml", ".xml", kind="data"),
    Language("yaml", ".yaml .yml", kind="data"),
    Language("asciidoc", ".adoc", kind="prose"),
    Language("markdown", ".markdown .md", kind="prose"),
    Language("markdown", ".mdx", "ecmascript", kind="prose"),
    Language("restructuredtext", ".rst", kind="prose"),
    Language("tex", ".tex", kind="prose"),
)

_BY_WORD = {word: language for language in LANGUAGES for word in language.files.split()}
_ONLY_IN_CAPITALS = ("build", "workspace")  # In any other case these are scripts or folders.
_ECOSYSTEMS = {
    "dotnet": "nuget",
    "ecmascript": "npm",
    "go": "go",
    "jvm": "maven",
    "php": "composer",
    "python": "pypi",
    "ruby": "gem",
    "rust": "cargo",
    "swift": "swift",
}


def language_of(path: str) -> Language | None:
    """By the file's name alone, in any letter case."""
    written = path.rpartition("/")[2]
    name = written.lower()
    if name in _ONLY_IN_CAPITALS and not written.isupper():
        return None
    stem, dot, extension = name.rpartition(".")
    return _BY_WORD.get(name) or _BY_WORD.get(dot + extension) or (_BY_WORD[stem] if stem == "dockerfile" else None)


def family_of(path: str) -> str | None:
    """A programming language that mixes with no other is a family of its own."""
    language = language_of(path)
    if language is None:
        return None
    return language.family or (language.name if language.kind == "programming" else None)


def ecosystem_of(path: str) -> str | None:
    """Where the packages that the file imports come from."""
    return _ECOSYSTEMS.get(family_of(path) or "")


def extensions_of(*names: str) -> tuple[str, ...]:
    """With their dots."""
    return tuple(extension for language in LANGUAGES if language.name in names for extension in language.extensions)
