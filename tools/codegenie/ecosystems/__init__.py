"""A package for each ecosystem: its manifests, lockfiles, workspaces, versions and commands."""

from codegenie_schemas import mended_re  # noqa: F401 - imported for its effect.
