"""What a file depends on without importing it. A language adds its own rules in a module `conventions`."""
