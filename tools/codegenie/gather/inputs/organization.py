"""`--policy`, `--docs` and `--docs-url`: the organization's files, which only these options let a gather read."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from urllib.parse import urlsplit

from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.request import Download, Request

_PINNED_URL = re.compile(r"(?P<url>https?://[!-~]+?)#sha256=(?P<sha256>[0-9a-fA-F]{64})")
_POLICY_PARTS = ("policy.yaml", "policy.yml", "conventions", "skills")
_TEXT_EXTENSIONS = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt", ".html", ".htm")


def add_arguments(parser: ArgumentParser) -> None:
    for flag, metavar, text in (
        ("--policy", "DIR", "a folder with the organization's policy.yaml, conventions/ or skills/"),
        ("--docs", "DIR", "a folder of documents to index by heading"),
        ("--docs-url", "URL#sha256=HEX", "a document for Bazel to fetch, pinned by its hash"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=text)


def _folders(group: str, values: list[str]) -> list[tuple[str, Path]]:
    """Each goes by as much of the end of its path as tells it from the others."""
    folders = list(dict.fromkeys(Path(value).expanduser().resolve() for value in values))
    for folder in folders:
        if not folder.is_dir():
            raise CommandError(Exit.BAD_ARGUMENTS, f"--{group} names {folder}, which is not a folder")
    length = 1
    while len({folder.parts[-length:] for folder in folders}) < len(folders):
        length += 1
    return [("/".join([group, *folder.parts[1:][-length:]]), folder) for folder in folders]


def _download(value: str) -> Download:
    found = _PINNED_URL.fullmatch(value)
    if not found or re.match(r"https?://[^/]*[@\[]", value):
        message = "--docs-url takes an http or https URL, without a password, that ends in #sha256= and 64 hex digits"
        raise CommandError(
            Exit.BAD_ARGUMENTS, message, "`curl -sL URL | sha256sum` gives the digits; a password belongs in ~/.netrc"
        )
    sha256 = found["sha256"].lower()
    name = (
        re.sub(r"[^\w.-]", "_", urlsplit(found["url"]).path.rstrip("/").rpartition("/")[2]).lstrip(".")[-100:]
        or "index"
    )
    if name.lower().endswith((".pdf", *_TEXT_EXTENSIONS)):
        return Download("docs", found["url"], sha256, f"{sha256[:12]}/{name}")
    return Download("docs", found["url"], sha256, f"{sha256[:12]}/{name}.html")


def extend(request: Request, options: Namespace) -> None:
    policies = _folders("policy", options.policy)
    for _, folder in policies:
        if not any((folder / part).exists() for part in _POLICY_PARTS):
            message = f"--policy names {folder}, which has no policy.yaml, conventions/ or skills/"
            raise CommandError(Exit.BAD_ARGUMENTS, message, "docs/configuration.md shows what a policy folder holds")
    request.folders += [*policies, *_folders("docs", options.docs)]
    request.downloads += {download.sha256: download for download in map(_download, options.docs_url)}.values()
