"""A lexer that runs on a lazy DFA."""
