"""The `codegenie` command. Data goes to stdout, and messages to stderr."""
