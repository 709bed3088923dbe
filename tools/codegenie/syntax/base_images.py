"""What the common base images have: programs, a user and certificates.

The rows for distroless follow the README and the image rules of GoogleContainerTools/distroless; those for the full
Debian images follow docker-library/buildpack-deps; Chainguard's variants follow its page "Understanding Chainguard's
Container Variants". The lists of BusyBox's and Debian's own programs, and the other rows, are model-labelled.
"""

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from codegenie_schemas.slices.dockerfile import Stage


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COMMON = _words(
    """sh [ awk base64 basename cat chgrp chmod chown chroot cmp cp cut date dd df diff dirname du echo egrep env expr false
    find getent grep gunzip gzip head hostname id install ln ls md5sum mkdir mkfifo mktemp mv nice nohup nproc od printenv
    printf pwd readlink realpath rm rmdir sed seq sha1sum sha256sum sleep sort stat su sync tail tar tee test timeout touch
    tr true uname uniq wc which whoami xargs yes"""
)
_BUSYBOX = _COMMON | _words(
    "addgroup adduser ash busybox crond free kill killall nc netstat nslookup pgrep pidof ping pkill ps unzip vi wget"
)
_ALPINE = _BUSYBOX | {"apk", "ldconfig", "ldd"}
_DEBIAN = _COMMON | _words(
    "addgroup adduser apt apt-get bash dash dpkg groupadd ldconfig ldd perl pidof runuser useradd usermod"
)
_BUILDPACK = _DEBIAN | _words(
    "bzip2 convert curl file g++ gcc git gpg hg identify kill make openssl patch pgrep pkill ps python3 ssh svn unzip wget xz"
)
_RUNTIMES = {
    "node": _words("node nodejs npm npx corepack yarn docker-entrypoint.sh"),
    "python": _words("python python3 pip pip3"),
    "ruby": _words("ruby gem bundle bundler irb rake"),
    "golang": _words("go gofmt"),
    "rust": _words("cargo rustc rustup"),
    "java": _words("java keytool"),
    "nginx": _words("nginx curl envsubst"),
    "dotnet": _words("dotnet"),
}
WELL_KNOWN = _BUSYBOX.union(
    _ALPINE,
    _BUILDPACK,
    *_RUNTIMES.values(),
    _words(
        "dumb-init ffmpeg gosu grpc_health_probe jq magick mysql pg_isready pnpm psql redis-cli su-exec sudo tini zsh"
    ),
)
"""Of any other program, only an image with a short and closed list can be said to lack it."""


class Base(NamedTuple):
    programs: frozenset[str]
    user: str | None = None  # None for root.
    has_certificates: bool | None = None
    has_entrypoint: bool = False  # Then CMD holds that program's arguments.
    is_closed: bool = False  # It has nothing but `programs`.

    def has(self, program: str) -> bool | None:
        name = re.sub(r"^(python3|pip3)\.\d+$", r"\1", program)
        return name in self.programs or (False if self.is_closed or name in WELL_KNOWN else None)


def _distroless(name: str, tag: str) -> Base | None:
    kind = re.sub(r"-debian\d+$", "", name)
    runtime = next(
        (
            programs
            for start, programs in (("nodejs", "node"), ("java", "java keytool"), ("python3", "python python3"))
            if re.fullmatch(rf"{start}\d*", kind)
        ),
        "",
    )
    if not runtime and kind not in ("static", "base", "base-nossl", "cc", "java-base"):
        return None
    programs = _words(runtime) | (_BUSYBOX if "debug" in tag else frozenset())
    return Base(programs, "nonroot" if "nonroot" in tag else None, True, bool(runtime), is_closed=True)


def _chainguard(name: str, tag: str) -> Base | None:
    runtimes = {"static": "", "glibc-dynamic": "", "python": "python python3", "jre": "java keytool", "node": "node"}
    if name == "wolfi-base":
        return Base(_BUSYBOX - {"wget"} | {"apk"}, has_certificates=True)
    if name not in runtimes:
        return None
    programs = _words(runtimes[name])
    if tag.endswith("-dev"):
        programs |= _BUSYBOX | _RUNTIMES.get(name, frozenset()) | {"apk", "bash", "git"}
    elif name == "node" and "slim" not in tag:  # Unlike its kin, it has a shell for npm's sake.
        programs |= _BUSYBOX - {"wget"} | {"npm", "npx", "dumb-init"}
    return Base(programs, "nonroot", True, bool(runtimes[name]), is_closed=not tag.endswith("-dev"))


def _official(name: str, tag: str) -> Base | None:
    system = _ALPINE if "alpine" in tag or name == "alpine" else _DEBIAN
    match name:
        case "busybox":
            return Base(_BUSYBOX, has_certificates=False)
        case "alpine" | "debian" | "ubuntu":
            return Base(system, has_certificates=name == "alpine")
        case "node" | "python" | "ruby" | "golang" | "rust":
            is_full = system is _DEBIAN and "slim" not in tag
            # Go's is built on the smaller buildpack-deps:scm.
            full = _BUILDPACK - ({"convert", "identify", "unzip", "xz", "bzip2"} if name == "golang" else set())
            has_certificates = not (name == "node" and "slim" in tag)
            return Base((full if is_full else system) | _RUNTIMES[name], has_certificates=has_certificates)
        case "eclipse-temurin" if not re.search(r"ubi|windows|nanoserver", tag):
            return Base(system | _RUNTIMES["java"], has_certificates=True)
        case "nginx":
            return Base(system | _RUNTIMES["nginx"], has_certificates=True)
    return None


def base_named(reference: str) -> Base | None:
    """None for one that is not known."""
    folder, _, last = reference.partition("@")[0].lower().rpartition("/")
    name, _, tag = last.partition(":")
    if reference == "scratch":
        return Base(frozenset(), has_certificates=False, is_closed=True)
    if folder.endswith("distroless"):
        return _distroless(name, tag)
    if folder in ("cgr.dev/chainguard", "chainguard", "docker.io/chainguard"):
        return _chainguard(name, tag)
    if folder == "mcr.microsoft.com/dotnet" and name in ("aspnet", "runtime", "runtime-deps"):
        runtime = _words("" if name == "runtime-deps" else "dotnet")
        if "chiseled" in tag:
            return Base(runtime, "app", True, is_closed=True)
        return Base((_ALPINE if "alpine" in tag else _DEBIAN) | runtime, has_certificates=True)
    is_official = folder in ("", "docker.io") or folder.endswith("library")
    # A tag that is all a variable may name any variant.
    return _official(name, tag) if is_official and not re.fullmatch(r"\$\{?\w+\}?", tag) else None


def user_of(stage: "Stage") -> str | None:
    """Its own USER, or else that of its base, where that is known to have one."""
    base = base_named(stage.base_image)
    by_tag = "nonroot" if "nonroot" in stage.base_image.rpartition("/")[2] else None
    return stage.user or (base.user if base else by_tag)
