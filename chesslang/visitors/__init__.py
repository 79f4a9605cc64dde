"""The visitors, which turn each played game into output: a board, a trace, a `Game` and so on."""
