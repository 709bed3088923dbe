"""Reports what each source file defines and exports."""

from typing import Any

from codegenie import sdk
from codegenie_schemas.slices.symbol_graph import SymbolGraphFacts

# The stream's rows, by the list that they make.
_COLUMNS = {
    "definitions": ("line", "col", "end_line", "name", "kind", "container", "exported", "signature"),
    "supertypes": ("line", "type", "relation", "name"),
    "reexports": ("line", "name", "original", "specifier"),
}


def gather(probe: sdk.Probe) -> SymbolGraphFacts | sdk.Skip:
    files = []
    for path, (*tables, error_line) in probe.stream("symbols").items():
        if error_line:
            probe.warn("parse_error", "The syntax was not understood, so definitions may be missing", path, error_line)
        lists: dict[str, Any] = {
            name: [dict(zip(columns, row, strict=True)) for row in rows]
            for (name, columns), rows in zip(_COLUMNS.items(), tables, strict=True)
        }
        if any(tables):
            files.append({"path": path, **lists})
    return SymbolGraphFacts.model_validate({"files": files}) if files else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
