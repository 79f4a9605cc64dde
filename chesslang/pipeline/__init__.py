"""The pipeline that every command and library function runs.

    source -> parser -> interpreter -> visitor -> writer

`options` says how to read, `pipeline` takes each source through the stages, `game_loop` plays the
games of one source, and `writer` writes the output. The other modules spread the work over workers.
"""
