"""The SQLite index of one context. `store` finds it, and the other modules make it, which happens once."""
