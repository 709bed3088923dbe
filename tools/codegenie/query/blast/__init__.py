"""Follows a change from its files to production."""
