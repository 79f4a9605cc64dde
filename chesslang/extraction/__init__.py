"""Finds the games in books, articles and web pages. This is the `extract` command.

The work has four stages, and each has its own subpackage:

1. `documents` turns a file of any format into plain text with styles.
2. `moves` finds the moves in that text, and groups them into fragments.
3. `search` chooses the fragments that make up each game's main line, by a beam search.
4. `games` plays and repairs each main line, and adds its comments, variations and tags.

`extractor` runs stages 2 to 4 on one document, and `finder` connects that to the pipeline.
`cues` and `headers` know the words and the headings of chess writing, and serve every stage.
"""
