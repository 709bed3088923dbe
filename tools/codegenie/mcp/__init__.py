"""Serves a context to coding agents, over the Model Context Protocol."""
