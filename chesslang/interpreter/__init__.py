"""The interpreter: from instructions to games and findings."""
