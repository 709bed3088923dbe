"""The SQLite index of a context, from which every question is answered."""
