"""A package for each language: what is extracted from a file, how its modules resolve, and how its tests are found."""

from codegenie_schemas import mended_re  # noqa: F401 - imported for its effect.
