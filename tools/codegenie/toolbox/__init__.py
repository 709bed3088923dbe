"""Finding and installing the programs of the full profile. A repository rule runs this, so it needs the standard library alone."""
