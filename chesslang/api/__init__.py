"""The library's functions. A `str` is the text itself, and a path names a file."""
