"""Grammars and small languages that several kinds of file share."""
