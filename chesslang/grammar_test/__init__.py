"""The `grammar test` command."""
