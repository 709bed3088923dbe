"""Dockerfiles, images, CI providers and workload formats."""
