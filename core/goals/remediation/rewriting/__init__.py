"""A goal's rewrite, applied so that every other byte of a file stays as it was."""
