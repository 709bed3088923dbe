"""The steps of a validation plan, a module for each kind."""
