"""Starlark: BUILD files, `.bzl` files and their relatives."""

from codegenie.languages.records import Linking

LINKING = Linking(imports_are_exported=False, dynamic=True)
