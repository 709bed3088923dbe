"""What a change affects: the rules by which the one walk goes from a changed file to production."""
