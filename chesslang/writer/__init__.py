"""Writes moves, positions and whole games as text, by running a grammar backwards."""
