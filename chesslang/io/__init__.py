"""Reads and writes bytes: compression, text decoding, and files that are replaced whole."""
