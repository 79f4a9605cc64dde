"""Finding games in running text."""
