"""Python."""

from codegenie.languages.records import Linking

LINKING = Linking(
    imports_survive_errors=True, package_file="__init__.py", structural=True, dynamic=True, calls_construct=True
)
