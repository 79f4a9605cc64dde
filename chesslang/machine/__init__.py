"""The board, the rules and the interpreter. Knows no Lark and no text format."""
