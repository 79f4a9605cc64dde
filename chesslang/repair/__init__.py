"""The repair engine."""
