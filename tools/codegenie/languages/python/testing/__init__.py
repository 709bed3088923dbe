"""The test conventions of pytest and unittest."""

from codegenie.languages.python.testing.inventory import find

__all__ = ["find"]
