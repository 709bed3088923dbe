"""Finds the folder that a prebuilt index's paths start from. The index names it only as it was on another machine."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

from codegenie import sdk
from codegenie.indexes.scip import Index
from codegenie.sdk.paths import ROOT, join, name_of

_MOST_SAMPLES = 200


def _votes(paths: Sequence[str], names: Sequence[str]) -> Counter[str]:
    by_name = defaultdict(list)
    for name in names:
        by_name[name_of(name)].append(name)
    return Counter(
        name.removesuffix(path).rstrip("/") or ROOT
        for path in paths[:: 1 + len(paths) // _MOST_SAMPLES]
        for name in by_name[name_of(path)]
        if name == path or name.endswith(f"/{path}")
    )


def find_root(index: Index, index_path: str, names: Sequence[str]) -> str:
    """The folder in which most of its documents exist. Raises `InputError` if there is none, or no telling which."""
    votes = _votes([path for document in index.documents if (path := join(ROOT, document.path))], names)
    if not votes:
        raise sdk.InputError("None of the index's files is in this repository", code="foreign_index")
    most = max(votes.values())
    best = sorted((folder for folder, count in votes.items() if count == most), key=lambda f: (-len(f), f))
    built_in = unquote(index.project_root).replace("\\", "/").rstrip("/")
    beside = join(ROOT, index_path.removeprefix("@scip/") + "/..")
    hinted = [*(folder for folder in best if built_in.endswith(f"/{folder}")), beside, ROOT]
    if root := best[0] if len(best) == 1 else next((folder for folder in hinted if folder in best), None):
        return root
    message = f"The index fits {best[0]} and {best[1]} equally; put it in the folder that it describes"
    raise sdk.InputError(message, code="ambiguous_index")
