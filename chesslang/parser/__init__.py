"""Text to instructions. Knows no board."""
