"""The test conventions of JavaScript's frameworks."""

from codegenie.languages.ecmascript.testing.inventory import find

__all__ = ["find"]
