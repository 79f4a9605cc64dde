"""The fast lexer for long inputs, which runs the grammar's regexes as a lazy DFA.

`nfa` steps the regexes through one character. `lazy_dfa` remembers those steps in a table.
`dfa_lexer` makes tokens with that table, and `skipper` passes over moves that nobody will play.
Whatever the table cannot decide is left to `re`, so both lexers give the same tokens.
"""
