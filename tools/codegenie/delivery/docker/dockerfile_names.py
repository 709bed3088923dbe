"""Tells a Dockerfile by its name."""

import re
from typing import Literal

_NAME = re.compile(r"(?i)(?:.*[._-])?(?:docker|container)file|(?:docker|container)file[._-].*")
_NEVER = frozenset(
    [
        "adoc",
        "bak",
        "class",
        "containerignore",
        "css",
        "diff",
        "dockerignore",
        "gif",
        "html",
        "jpg",
        "json",
        "lock",
        "log",
        "map",
        "md",
        "mdx",
        "orig",
        "patch",
        "png",
        "pyc",
        "rst",
        "snap",
        "svg",
        "swp",
        "toml",
        "txt",
        "wasm",
        "xml",
        "yaml",
        "yml",
    ]
)
# Dockerfile.go may build a Go program, but dockerfile.go is one. A template is a Dockerfile only if it parses.
_DOUBTFUL = frozenset(
    [
        "bat",
        "bzl",
        "c",
        "cjs",
        "cpp",
        "cs",
        "el",
        "ex",
        "go",
        "gradle",
        "groovy",
        "h",
        "java",
        "js",
        "jsx",
        "kt",
        "kts",
        "lua",
        "mjs",
        "mk",
        "php",
        "ps1",
        "py",
        "rb",
        "rs",
        "scala",
        "scm",
        "sh",
        "swift",
        "tf",
        "ts",
        "tsx",
        "vim",
        "vue",
        "ejs",
        "erb",
        "hbs",
        "in",
        "j2",
        "jinja",
        "jinja2",
        "mustache",
        "template",
        "tmpl",
        "tpl",
        "tt",
    ]
)


def is_dockerfile(name: str) -> Literal["yes", "no", "if_it_parses"]:
    extension = name.rpartition(".")[2].lower()
    if not _NAME.fullmatch(name) or extension in _NEVER or name.endswith("~"):
        return "no"
    if extension in _DOUBTFUL:
        return "if_it_parses" if name[0].isupper() else "no"
    return "yes"
