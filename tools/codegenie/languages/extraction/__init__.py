"""Makes a file's record from the captures of its language's query. docs/code.md lists the captures."""
