"""A package for each ecosystem: its manifests, lockfiles, workspaces, versions and commands."""
