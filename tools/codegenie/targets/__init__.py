"""The actions that follow the whole repository's probes: per-target contexts, and the gate."""
