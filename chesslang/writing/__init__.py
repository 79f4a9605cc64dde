"""Played games to text and pictures."""
