"""The first stage of the pipeline: from what the user names to text or records.

`inputs` walks files, folders and zip archives, and gives a `Source` for each file in them. A source
holds either text, which goes straight to the parser, or records: the rows of a CSV or Parquet file
or the objects of a JSON file. `containers` tells which, `fields` maps a record's fields to tags,
and `record_parser` sends its moves through a dialect's grammar.
"""
