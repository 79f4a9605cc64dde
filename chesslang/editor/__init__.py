"""Serves text that is still being typed: the state of the prompt, and the language server."""
