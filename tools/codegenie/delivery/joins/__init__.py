"""Ties images, workloads and CI jobs to one another."""
