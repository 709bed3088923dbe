"""Tells a Dockerfile by its name."""

import re
from typing import Literal

from codegenie.syntax.languages import language_of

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
_TEMPLATES_AND_SCRIPTS = {
    "ejs",
    "el",
    "erb",
    "hbs",
    "in",
    "j2",
    "jinja",
    "jinja2",
    "mustache",
    "scm",
    "template",
    "tmpl",
    "tpl",
    "tt",
    "vim",
}


def is_dockerfile(name: str) -> Literal["yes", "no", "if_it_parses"]:
    extension = name.rpartition(".")[2].lower()
    if not _NAME.fullmatch(name) or extension in _NEVER or name.endswith("~"):
        return "no"
    language = language_of(f"_.{extension}") if "." in name else None
    if extension in _TEMPLATES_AND_SCRIPTS or (language and language.name != "dockerfile"):
        return "if_it_parses" if name[0].isupper() else "no"
    return "yes"
