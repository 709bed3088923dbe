"""Bazel's modules and targets, read from text."""
