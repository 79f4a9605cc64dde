"""The library's functions. In all of them a `str` is the text itself, and a `Path` names a file."""
