"""From games to text."""
