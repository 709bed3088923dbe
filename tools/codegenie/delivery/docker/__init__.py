"""Dockerfiles and their build contexts."""
