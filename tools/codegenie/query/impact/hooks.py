"""Which pre-commit hooks a change starts."""

from collections.abc import Collection, Iterator

from codegenie.query.impact.layout import load_route
from codegenie.query.snapshot import Snapshot
from codegenie.sdk.paths import name_of
from codegenie.syntax.languages import LANGUAGES, language_of
from codegenie_schemas.route import Hook

_SECONDS_TO_MATCH = 0.1
_OF_ANY_FILE = ("file", "text")
_EXTENSION_TAGS = ("ts", "tsx", "jsx", "pyi", "scss", "less", "vue", "svelte", "proto", "rst", "mdx")
_LANGUAGE_TAGS = {language.name for language in LANGUAGES} - {"typescript"}


def _has_tag(file: str, tag: str) -> bool | None:
    """As pre-commit's `identify` tags files. None where the name does not tell."""
    language, extension = language_of(file), name_of(file).rpartition(".")[2] if "." in name_of(file) else None
    if tag in _OF_ANY_FILE or tag in _EXTENSION_TAGS:
        return tag in _OF_ANY_FILE or extension == tag
    if language:
        return language.name == tag if tag in _LANGUAGE_TAGS else False if tag == "binary" else None
    return False if extension and tag in _LANGUAGE_TAGS and tag != "dockerfile" else None


def _is_found(pattern: str, file: str) -> bool | None:
    import regex  # type: ignore[import-untyped]  # Unlike `re` it can be stopped, and the pattern is the repository's.

    try:
        return regex.search(pattern, file, timeout=_SECONDS_TO_MATCH) is not None
    except (regex.error, TimeoutError):
        return None


def _takes(hook: Hook, file: str) -> bool | None:
    wanted = [_is_found(pattern, file) for pattern in hook.files]
    for tags in hook.types:
        answers = [_has_tag(file, tag) for tag in tags]
        wanted.append(True if True in answers else None if None in answers else False)
    unwanted = [
        *(_is_found(pattern, file) for pattern in hook.excludes),
        *(_has_tag(file, tag) for tag in hook.exclude_types),
    ]
    if False in wanted or True in unwanted:
        return False
    return None if None in wanted + unwanted or not hook.is_fully_known else True


def hooks_started_by(snapshot: Snapshot, changed: Collection[str]) -> Iterator[tuple[Hook, str]]:
    """Each with the reason."""
    for hook in snapshot.index.view(load_route).hooks if changed else ():
        if hook.always_runs:
            yield hook, "it always runs"
        elif file := next((file for file in changed if _takes(hook, file) is not False), None):
            is_sure = _takes(hook, file)
            yield hook, f"it is given {file}" if is_sure else f"it may be given {file}: not all its patterns are known"
