"""The prompt's state and the language server."""
