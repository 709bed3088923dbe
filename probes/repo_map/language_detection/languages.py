"""What detection adds to the table of languages."""

_LINGUIST_NAMES = {"c++": "cpp", "c#": "csharp", "f#": "fsharp"}


def from_linguist(name: str) -> str:
    return _LINGUIST_NAMES.get(name.lower(), name.lower())


def header_language(counts: dict[str, int]) -> str:
    """A `.h` file belongs to whichever of C and its relatives has most other files."""
    return max(("c", "cpp", "objective-c"), key=lambda language: counts.get(language, 0))
