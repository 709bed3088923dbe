"""The C and Rust that a package of another language is built from, which no import of that language leads to."""

from collections import defaultdict

from codegenie.languages.references.sources import Sources
from codegenie.sdk.paths import ancestors, nearest
from codegenie.syntax.languages import family_of
from codegenie.syntax.roles import is_among_tests

_ECOSYSTEM_OF_BINDING = {
    **dict.fromkeys(["pyo3", "cpython"], "pypi"),
    **dict.fromkeys(["napi", "neon", "wasm-bindgen"], "npm"),
    **dict.fromkeys(["magnus", "rb-sys"], "gem"),
    "jni": "maven",
}


def find(sources: Sources) -> None:
    hosts = [manifest for manifest in sources.manifests if manifest.ecosystem in _ECOSYSTEM_OF_BINDING.values()]
    crates = {manifest.folder: manifest for manifest in sources.manifests if manifest.ecosystem == "cargo"}
    hosts_at = defaultdict(list)
    for host in hosts:
        hosts_at[host.folder].append(host.path)
    for folder, crate in crates.items():
        bound = {_ECOSYSTEM_OF_BINDING.get(dependency.name) for dependency in crate.dependencies}
        possible = [host for host in hosts if host.ecosystem in bound]
        around = [host for host in possible if host.folder in ancestors(crate.path)]
        hosts_at[folder] += [host.path for host in around or possible]
    for path in sources.files:
        family = family_of(path)
        if family in ("c", "rust") and not is_among_tests(path):
            folder = nearest(path, crates if family == "rust" else hosts_at) or ""
            built_by = [crates[folder].path] if family == "c" and folder in crates else []
            for manifest in (*hosts_at.get(folder, ()), *built_by):
                sources.refer(manifest, [path], "names")
