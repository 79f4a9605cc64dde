"""From findings to diagnostics."""
