"""Work on bytes. Compiled, each function is one call of the C library, with no check of bounds."""

# For variables that are only indexed. Compiled, they are bare pointers, so something else
# must hold the object and keep its size.
RawBytes = bytes | bytearray
RawBuffer = bytearray


def put(buffer: RawBuffer, at: int, text: str) -> int:
    """Write ASCII where there is room for it, and return its end."""
    buffer[at : at + len(text)] = text.encode()
    return at + len(text)


def put_span(buffer: RawBuffer, at: int, source: RawBytes, start: int, end: int) -> int:
    buffer[at : at + end - start] = source[start:end]
    return at + end - start


def stands_at(codes: RawBytes, at: int, wanted: bytes) -> bool:
    return codes.startswith(wanted, at)


def find_code(codes: RawBytes, code: int, start: int, end: int) -> int:
    """`end` if it is not there."""
    found = codes.find(code, start, end)
    return end if found < 0 else found
