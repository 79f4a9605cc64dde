from hypothesis import given
from hypothesis import strategies as st

from chesslang.io.text_stream import LINE_END, TextChunk

TEXTS = st.lists(st.sampled_from(["\r", "\n", "\r\n", "e4 ", "♘", "\udce9", "\0"])).map("".join)


@given(TEXTS)
def test_every_kind_of_line_end_becomes_a_line_feed(text):
    chunk = TextChunk(text)
    assert (chunk.normalized, chunk.line_count) == LINE_END.subn("\n", text)
    assert chunk.is_clean == ("\0" not in text and "\udce9" not in text)
    for offset in range(len(chunk.normalized) + 1):
        before = text[: chunk.original_offset(offset)]
        assert LINE_END.sub("\n", before) == chunk.normalized[:offset]
