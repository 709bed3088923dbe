"""Kustomize overlays, applied without Kustomize."""
