"""Positions as SVG, PNG, GIF and text boards."""
