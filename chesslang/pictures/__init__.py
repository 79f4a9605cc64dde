"""Draws positions as SVG, PNG, GIF and text. It is given 64 cells, and knows no chess rules."""
