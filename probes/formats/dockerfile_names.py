"""Tells a Dockerfile by its name."""

import re
from typing import Literal

_NAME = re.compile(r"(?i)(?:.*[._-])?(?:docker|container)file|(?:docker|container)file[._-].*")
_NEVER = {
    "dockerignore",
    "containerignore",
    "md",
    "rst",
    "txt",
    "html",
    "png",
    "svg",
    "json",
    "yaml",
    "yml",
    "snap",
    "bak",
    "orig",
    "swp",
    "pyc",
    "class",
    "patch",
    "diff",
    "lock",
    "toml",
    "xml",
}
# Dockerfile.go may build a Go program, but dockerfile.go is one. A template is a Dockerfile only if it parses.
_DOUBTFUL = {
    "go",
    "py",
    "js",
    "mjs",
    "cjs",
    "ts",
    "tsx",
    "jsx",
    "rb",
    "rs",
    "java",
    "kt",
    "cs",
    "c",
    "h",
    "cpp",
    "php",
    "sh",
    "bzl",
    "vim",
    "lua",
    "ex",
    "scala",
    "swift",
    "el",
    "j2",
    "jinja",
    "jinja2",
    "tmpl",
    "tpl",
    "template",
    "erb",
    "ejs",
    "hbs",
    "mustache",
    "in",
    "tt",
}


def is_dockerfile(name: str) -> Literal["yes", "no", "if_it_parses"]:
    extension = name.rpartition(".")[2].lower()
    if not _NAME.fullmatch(name) or extension in _NEVER or name.endswith("~"):
        return "no"
    if extension in _DOUBTFUL:
        return "if_it_parses" if name[0].isupper() else "no"
    return "yes"
