"""The repair engine: it finds the likeliest legal game behind moves that were written wrongly.

It has two entry points. `line_repair.repair_line` repairs a whole line of moves, for `check`,
`fix` and `extract`. `suggestions.suggest` proposes replacements for one move on its own.

This is a noisy-channel decoder. Every way to read the text has a cost, which is its negative log
probability in tenths of a nat: 23 more is ten times less likely. The modules, from the input on:

- `written_line` lists a game's moves and numbers as text, and finds gaps in the numbering.
- `habits` decides once for a whole game how its writer departs from the dialect.
- `error_model` prices each slip, and `move_prior` prices how unlike real play a line is.
- `problem` joins these for one line, and prepares the tokens for the search.
- `hypothesis` and `search` try edits on the board. `ranking` steers them.
- `unknown_damage` is the rival of every repair: that something happened which has no model here.
- `confidence` decides which edits are sure, and `move_change` describes each to the caller.
- `text_changes` turns such a change into edits of the source text.
- `root_cause` uses all this to add suggestions and earlier causes to an error of `check`.
"""
