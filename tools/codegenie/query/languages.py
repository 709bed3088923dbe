"""Which files can import one another."""

_FAMILIES = {
    extension: family
    for family, extensions in {
        "ecmascript": "js jsx mjs cjs ts tsx mts cts vue svelte astro mdx json css scss sass less wasm",
        "python": "py pyi",
        "go": "go",
        "rust": "rs",
        "jvm": "java kt kts scala groovy",
        "dotnet": "cs fs vb",
        "ruby": "rb",
        "php": "php",
        "swift": "swift",
        "c": "c h cc cpp cxx hh hpp hxx",
    }.items()
    for extension in extensions.split()
}
_ECOSYSTEMS = {
    "ecmascript": "npm",
    "python": "pypi",
    "go": "go",
    "rust": "cargo",
    "jvm": "maven",
    "dotnet": "nuget",
    "ruby": "gem",
    "php": "composer",
    "swift": "swift",
}


def family_of(path: str) -> str | None:
    return _FAMILIES.get(path.rpartition(".")[2].lower())


def ecosystem_of(path: str) -> str | None:
    return _ECOSYSTEMS.get(family_of(path) or "")
