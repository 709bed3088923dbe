"""Lists the described repository's files. The module extension and the CLI both run this, before any action."""
