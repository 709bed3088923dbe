"""The files that import a package, which code may know by another name."""

import re
from functools import cache

from codegenie.query.store.index import Index
from codegenie.syntax.languages import ecosystem_of

# The distributions whose module cannot be told from their name. Model-labelled.
_PYTHON_MODULES = dict(
    pair.split(":")
    for pair in """attrs:attr beautifulsoup4:bs4 discord-py:discord django-filter:django_filters dnspython:dns
    django-cors-headers:corsheaders djangorestframework:rest_framework grpcio:grpc grpcio-tools:grpc_tools
    grpcio-health-checking:grpc_health ipython:IPython mysql-connector-python:mysql mysqlclient:MySQLdb
    opencv-python:cv2 opencv-python-headless:cv2 opencv-contrib-python:cv2 pillow:PIL protobuf:google
    pycryptodome:Crypto pycryptodomex:Cryptodome pycrypto:Crypto pygobject:gi pymongo:bson pymupdf:fitz
    scikit-image:skimage scikit-learn:sklearn setuptools:pkg_resources websocket-client:websocket""".split()  # noqa: SIM905
)
_PYTHON_NAMESPACES = ("google", "azure", "opentelemetry", "zope", "sphinxcontrib", "jaraco", "backports", "ruamel")
_MAVEN_PACKAGES = {
    "com.google.guava": "com.google.common",
    "com.google.code.gson": "com.google.gson",
    "com.fasterxml.jackson.core": "com.fasterxml.jackson",
    "com.squareup.okhttp3": "okhttp3",
    "org.projectlombok": "lombok",
    "junit": "org.junit",
    "log4j": "org.apache.log4j",
}


@cache
def _python_modules(name: str) -> set[str]:
    bare = re.sub(r"^(?:python|py|django|apache)-|-(?:python|py|binary)$", "", name)
    names = {name, bare, bare.removeprefix("py"), name.replace("-", ""), _PYTHON_MODULES.get(name, name)}
    names |= {name.partition("-")[0]}.intersection(_PYTHON_NAMESPACES)
    return {module.replace("-", "_").lower() for module in names}


def _is_part_of(imported: str, ecosystem: str, name: str) -> bool:
    match ecosystem:
        case "pypi":
            return imported.lower() in _python_modules(name)
        case "cargo":
            return imported.replace("-", "_") == name.replace("-", "_")
        case "go":
            inner = imported.removeprefix(name)
            return not inner or (inner.startswith("/") and not re.match(r"/v\d+(?:/|$)", inner))
        case "maven":
            group = name.partition(":")[0]
            package = _MAVEN_PACKAGES.get(group) or re.sub(r"^commons-(\w+)$", r"org.apache.commons.\1", group)
            return f"{imported}.".startswith(f"{package}.") or (
                imported.count(".") > 0 and package.startswith(f"{imported}.")
            )
        case "nuget":
            return f"{imported}.".lower().startswith(f"{name}.".lower())
        case "composer":
            words = re.findall(r"[a-z0-9]+", name.rpartition("/")[2])
            return "".join(words) in re.sub(r"\W", "", imported.lower())
        case "gem":
            return re.sub("[-_/]", "", imported) == re.sub("[-_]", "", name) or imported.startswith(f"{name}/")
    return imported == name


def _imported_names(index: Index) -> list[str]:
    return index.column("SELECT DISTINCT package FROM outside_imports")


def importers_of_package(index: Index, ecosystem: str, name: str) -> dict[str, int]:
    """Each with its line."""
    modules = (imported for imported in index.view(_imported_names) if _is_part_of(imported, ecosystem, name))
    sql = "SELECT importer, line FROM outside_imports WHERE package = ?"
    return {
        file: line for module in modules for file, line in index.rows(sql, module) if ecosystem_of(file) == ecosystem
    }
