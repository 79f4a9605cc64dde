"""Choosing games, and making tables of them."""
