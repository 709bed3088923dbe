"""C and C++, and the includes of their relatives."""

from codegenie.languages.records import Linking

LINKING = Linking(
    imports_survive_errors=True,
    shared_namespaces=True,
    outer_namespaces=True,
    separate_declarations=True,
    imports_are_exported=False,
    loose_names=True,
    calls_construct=True,
    built_in_names=frozenset({"std"}),
)
