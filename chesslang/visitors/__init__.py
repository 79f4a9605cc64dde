"""What a pass makes of each game."""
