"""Grammar files: finding them, loading them and checking them. Knows no board."""
