"""What a change did: two contexts compared, and the comment for its pull request."""
