"""The limits past which input is refused. docs/security.md states them."""

SOURCE_BYTES = 10_000_000
LOCKFILE_BYTES = 100_000_000
NESTING_LEVELS = 64
ALIAS_NODES = 1_000_000  # What a YAML file's aliases may add up to, once expanded.
ALIAS_CHARACTERS = SOURCE_BYTES
INHERITED_SETTINGS = 100_000  # What a Dockerfile's stages may inherit from one another, in all.
