"""Mending damaged games."""
