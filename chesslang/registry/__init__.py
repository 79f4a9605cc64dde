"""Finds a dialect by its name, or detects it from a text."""
