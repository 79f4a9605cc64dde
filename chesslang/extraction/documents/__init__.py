"""Stage 1: turn a file of any format into a `Document`, which is plain text with styles.

`loading` chooses the reader. `plain_text`, `markdown`, `html` and `latex` read markup, and `pdf`,
`docx` and `epub` read the binary formats. `typesetting` and `columns` then undo the habits of
printers, so that the later stages see moves as they would be typed.
"""
