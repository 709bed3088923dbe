"""Python."""

from codegenie.languages.records import Linking

LINKING = Linking(package_file="__init__.py", structural=True, dynamic=True, calls_construct=True)
