"""Makes tables of games."""
