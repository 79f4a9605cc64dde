"""Edits that combine several games. Editing one game is the job of `model.nodes`."""
