"""Find out what words refer to."""
