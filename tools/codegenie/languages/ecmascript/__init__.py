"""TypeScript and JavaScript, also within Vue, Svelte and Astro components."""

from codegenie.languages.records import Linking

_GLOBALS = """Array Boolean Date Error Event File Function Headers JSON Map Math Number Object Omit Partial Pick Promise
    Record RegExp Request Response Set String Symbol URL console document exports fetch module process require window"""

LINKING = Linking(
    imports_survive_errors=True,
    imports_are_exported=False,
    loose_names=True,
    structural=True,
    dynamic=True,
    built_in_names=frozenset(_GLOBALS.split()),
)
