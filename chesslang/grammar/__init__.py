"""Finds grammar files, loads them and checks them. Nothing here knows about a board.

`catalog` finds a file, and `builder` takes it through these stages: `files` parses it, `linker`
resolves its names and imports, `loader` converts its rules to the trees of `expression`, and
`validation` checks them. The result is a `Grammar`, from which `regex` generates regexes.
"""
