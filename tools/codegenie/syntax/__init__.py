"""Grammars and small languages that several kinds of file share."""

from codegenie_schemas import mended_re  # noqa: F401 - imported for its effect.
