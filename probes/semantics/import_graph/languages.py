"""The languages that have imports, and which resolver follows each. BUILD.bazel lists the same extensions."""

from typing import NamedTuple


class Language(NamedTuple):
    name: str
    resolver: str | None  # A module of `codegenie.languages`, with a function `link`.
    extensions: str


_ECMASCRIPT = "ecmascript.resolver"

_LANGUAGES = (
    Language("typescript", _ECMASCRIPT, "ts tsx mts cts"),
    Language("javascript", _ECMASCRIPT, "js jsx mjs cjs"),
    Language("vue", _ECMASCRIPT, "vue"),
    Language("svelte", _ECMASCRIPT, "svelte"),
    Language("python", "python.resolver", "py pyi"),
    Language("go", "go.resolver", "go"),
    Language("java", "jvm.resolver", "java"),
    Language("kotlin", "jvm.resolver", "kt kts"),
    Language("rust", "rust.resolver", "rs"),
    Language("astro", None, "astro"),
    Language("c", None, "c"),
    Language("clojure", None, "clj"),
    Language("cpp", None, "cc cpp cxx"),
    Language("csharp", None, "cs"),
    Language("dart", None, "dart"),
    Language("elixir", None, "ex"),
    Language("elm", None, "elm"),
    Language("erlang", None, "erl"),
    Language("fsharp", None, "fs"),
    Language("groovy", None, "groovy"),
    Language("haskell", None, "hs"),
    Language("julia", None, "jl"),
    Language("lua", None, "lua"),
    Language("nim", None, "nim"),
    Language("objective-c", None, "mm"),
    Language("ocaml", None, "ml"),
    Language("perl", None, "pm"),
    Language("php", None, "php"),
    Language("r", None, "r"),
    Language("ruby", None, "rb"),
    Language("scala", None, "scala"),
    Language("swift", None, "swift"),
    Language("visual-basic", None, "vb"),
    Language("zig", None, "zig"),
)

BY_EXTENSION = {extension: language for language in _LANGUAGES for extension in language.extensions.split()}


def language_of(path: str) -> Language | None:
    _, dot, extension = path.rpartition(".")
    return BY_EXTENSION.get(extension.lower()) if dot else None
