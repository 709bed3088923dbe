"""Links names to definitions, from the records of the few files that hold them. docs/code.md says how."""
