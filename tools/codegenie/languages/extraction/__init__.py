"""Makes a file's record from the captures of its language's query. README.md here lists the captures."""
