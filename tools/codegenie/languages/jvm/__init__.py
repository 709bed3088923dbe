"""Java and Kotlin."""

from codegenie.languages.records import Linking

LINKING = Linking(
    shared_namespaces=True,
    imports_are_exported=False,
    loose_names=True,
    exact_files=(".java",),
    wrapping_generics=False,
    calls_construct=True,
)
