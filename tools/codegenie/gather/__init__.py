"""Drives Bazel: its workspace, its logs, the lock, and the swap of the context folder."""
