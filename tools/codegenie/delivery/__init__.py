"""Dockerfiles, images, CI providers and workload formats."""

from codegenie_schemas import mended_re  # noqa: F401 - imported for its effect.
