"""The files that a rule's language stands for, so that a scanner that skips one is found out."""

from collections.abc import Iterable

from codegenie.syntax.languages import extensions_of

# Only languages on whose extensions semgrep and ast-grep agree.
_EXTENSIONS = {
    **{name: extensions_of(name) for name in ("go", "java", "javascript", "rust", "typescript")},
    "python": (".py", ".pyi"),
    "tsx": (".tsx",),
}
_ALIASES = {"golang": "go", "js": "javascript", "jsx": "javascript", "py": "python", "rs": "rust", "ts": "typescript"}


class Languages:
    def __init__(self, names: Iterable[str]) -> None:
        known = [_EXTENSIONS.get(_ALIASES.get(name.lower(), name.lower())) for name in names]
        self._extensions = tuple({extension for extensions in known for extension in extensions or ()})
        self._has_others = None in known

    def must_scan(self, path: str) -> bool:
        return path.endswith(self._extensions)

    def may_scan(self, path: str) -> bool:
        """For a language that is not listed here, the tool is given every file, and picks."""
        return self._has_others or self.must_scan(path)
