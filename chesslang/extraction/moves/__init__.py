"""Stage 2: find the moves in a document's text, and describe how each group of them is formatted.

`dialects` shortlists the notations. For each of those, `tokenizer` finds the tokens among the
prose, `damaged_rows` and `misprints` add the words that must be moves, `sequences` joins
neighbouring moves, and `fragments` cuts each sequence wherever a main line could enter or leave it.
`diagrams`, `preambles` and `sections` find what stands between the games.
"""
