"""Finds the packages that compile or ship machine code."""

from collections.abc import Iterable, Iterator

from codegenie.ecosystems.locks import Lock
from codegenie_schemas.slices.manifests import Ecosystem, Manifest, NativeModule

# What a Node package depends on in order to build or load an addon.
ADDON_TOOLING = frozenset(
    [
        "@mapbox/node-pre-gyp",
        "bindings",
        "cmake-js",
        "nan",
        "node-addon-api",
        "node-gyp-build",
        "node-gyp-build-optional-packages",
        "node-pre-gyp",
        "prebuild-install",
    ]
)


def _catalog(text: str) -> dict[str, list[str]]:
    return {name: libraries for name, *libraries in (entry.split(",") for entry in text.split())}


# Each entry is a package, then the system libraries that it links or bundles.
_KNOWN: dict[Ecosystem, dict[str, list[str]]] = {
    "npm": _catalog("""
        @confluentinc/kafka-javascript,librdkafka @parcel/watcher @swc/core @tensorflow/tfjs-node,libtensorflow argon2
        bcrypt better-sqlite3,sqlite bufferutil canvas,cairo,pango cpu-features esbuild ffi-napi,libffi fsevents grpc
        isolated-vm kerberos,krb5 keytar,libsecret leveldown libpq,libpq libxmljs,libxml2 lmdb node-pty
        node-rdkafka,librdkafka node-sass,libsass odbc,unixodbc onnxruntime-node oracledb pg-native,libpq pprof re2
        serialport sharp,libvips sodium-native,libsodium sqlite3,sqlite usb,libusb utf-8-validate zeromq,libzmq"""),
    "pypi": _catalog("""
        argon2-cffi-bindings asyncpg bcrypt cffi,libffi confluent-kafka,librdkafka cryptography,openssl gdal,gdal gevent
        greenlet grpcio h5py,hdf5 lxml,libxml2,libxslt mysqlclient,libmysqlclient numpy opencv-python,libgl
        opencv-python-headless orjson pandas pillow,libjpeg,zlib psutil psycopg-binary,libpq psycopg-c,libpq
        psycopg2,libpq psycopg2-binary,libpq pyarrow pycairo,cairo pycurl,libcurl pydantic-core pynacl,libsodium
        pyodbc,unixodbc python-ldap,openldap pyzmq,libzmq scikit-learn scipy tensorflow torch uvloop uwsgi
        xmlsec,libxmlsec1"""),
    "gem": _catalog("""
        bcrypt bootsnap ffi,libffi grpc msgpack mysql2,libmysqlclient nio4r nokogiri,libxml2,libxslt oj pg,libpq puma
        rmagick,imagemagick sassc,libsass sqlite3,sqlite"""),
    "cargo": _catalog("""
        aws-lc-sys curl-sys,libcurl libgit2-sys,libgit2 libsqlite3-sys,sqlite libssh2-sys,libssh2 libz-sys,zlib
        mysqlclient-sys,libmysqlclient openssl-sys,openssl pq-sys,libpq rdkafka-sys,librdkafka ring zstd-sys,zstd"""),
    "go": _catalog("""
        github.com/confluentinc/confluent-kafka-go,librdkafka github.com/confluentinc/confluent-kafka-go/v2,librdkafka
        github.com/davidbyttow/govips/v2,libvips github.com/godror/godror github.com/h2non/bimg,libvips
        github.com/mattn/go-sqlite3,sqlite gocv.io/x/gocv,opencv"""),
}


def note_node_package(lock: Lock, name: str, dependencies: Iterable[str], optional: Iterable[str]) -> None:
    """Marks a locked package that builds an addon, or that picks one of several prebuilt binaries."""
    # The tooling is not native, nor is a bundler that only traces it. A binary for one platform is part of its package.
    if name in ADDON_TOOLING or name == "@vercel/nft" or "linux" in name:
        return
    if not ADDON_TOOLING.isdisjoint(dependencies):
        lock.native[name] = "addon_tooling"
    elif any("linux" in dependency and ("x64" in dependency or "-64" in dependency) for dependency in optional):
        lock.native[name] = "platform_binaries"


def _locked(path: str, lock: Lock) -> Iterator[NativeModule]:
    known = _KNOWN.get(lock.ecosystem, {})
    for name, version in sorted(lock.packages):
        if name in known or name in lock.native:
            yield NativeModule(
                path=path,
                ecosystem=lock.ecosystem,
                name=name,
                version=version,
                evidence=lock.native.get(name) or "known_package",
                system_libraries=known.get(name, []),
            )


def _declared(manifest: Manifest, addon_folders: set[str]) -> Iterator[NativeModule]:
    path, ecosystem = manifest.path, manifest.ecosystem
    if ecosystem == "npm" and manifest.folder in addon_folders:
        name = manifest.name or manifest.folder
        yield NativeModule(path=path, ecosystem=ecosystem, name=name, version=manifest.version, evidence="own_source")
    known = _KNOWN.get(ecosystem, {})
    for name in sorted(known.keys() & {dependency.name for dependency in manifest.dependencies}):
        yield NativeModule(
            path=path,
            ecosystem=ecosystem,
            name=name,
            version=None,
            evidence="known_package",
            system_libraries=known[name],
        )


def native_modules(manifests: list[Manifest], locks: dict[str, Lock], addon_folders: set[str]) -> list[NativeModule]:
    modules = [module for path, lock in locks.items() for module in _locked(path, lock)]
    modules += [module for manifest in manifests for module in _declared(manifest, addon_folders)]
    return sorted(modules, key=lambda module: (module.path, module.name))
