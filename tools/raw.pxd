# The C twin of chesslang/raw.py, which documents these functions.
#
# This is the only code in the project that handles pointers. Each function checks its offsets
# before it takes a pointer, and no pointer outlives the call.

from cpython.bytearray cimport (
    PyByteArray_AS_STRING, PyByteArray_CheckExact, PyByteArray_GET_SIZE, PyByteArray_Resize,
)
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.list cimport PyList_GET_ITEM
from libc.string cimport memchr, memcpy, memmove

cdef extern from "Python.h":
    # These raise an exception out of line, so that the inline functions stay small.
    """
    #define chesslang_fail(kind, message) (PyErr_SetString(kind, message), -1)
    #define chesslang_check_span(start, end, size) (likely( \
        (size_t)(start) <= (size_t)(end) && (size_t)(end) <= (size_t)(size)) ? 0 : \
        chesslang_fail(PyExc_IndexError, "offset out of range"))
    #define chesslang_check_byte(code) (likely((size_t)(code) < 256) ? 0 : \
        chesslang_fail(PyExc_ValueError, "byte must be in range(0, 256)"))
    #define chesslang_table_byte(table, size, index) (likely((size_t)(index) < (size_t)(size)) ? \
        (unsigned char)(table)[index] : (index) < 0 && (index) >= -(size) ? \
        (unsigned char)(table)[(size) + (index)] : \
        chesslang_fail(PyExc_IndexError, "index out of range"))
    """
    int _check_span "chesslang_check_span" (Py_ssize_t, Py_ssize_t, Py_ssize_t) except -1
    int _check_byte "chesslang_check_byte" (Py_ssize_t) except -1
    # tools/hot_core.py calls this in place of `TABLE[index]`, with the table and its size as literals.
    Py_ssize_t table_byte "chesslang_table_byte" (const char*, Py_ssize_t, Py_ssize_t) except -1
    bint unlikely(bint condition)
    const bint PY_LITTLE_ENDIAN
    bint PyUnicode_IS_ASCII(object text)
    void* PyUnicode_DATA(object text)
    str PyUnicode_DecodeUTF8(const char* data, Py_ssize_t size, const char* errors)

cdef extern from *:
    # These use the processor's own instructions where the compiler offers them.
    """
    #ifdef __SSE2__
    #include <emmintrin.h>
    static inline size_t chesslang_mask_16(const char* data, int low, int span) {
        __m128i above = _mm_sub_epi8(_mm_loadu_si128((const __m128i*)data), _mm_set1_epi8(low));
        return _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_min_epu8(above, _mm_set1_epi8(span)), above));
    }
    #else
    static inline size_t chesslang_mask_16(const char* data, int low, int span) {
        size_t mask = 0;
        for (int i = 0; i < 16; i++) mask |= (size_t)((unsigned char)(data[i] - low) <= span) << i;
        return mask;
    }
    #endif

    #ifdef __GNUC__
    #define chesslang_trailing_zeros __builtin_ctzll
    #define chesslang_prefetch __builtin_prefetch
    #else
    #define chesslang_prefetch(address) ((void)0)
    static inline int chesslang_trailing_zeros(size_t mask) {
        int count = 0;
        while (!(mask >> count & 1)) count++;
        return count;
    }
    #endif
    """
    size_t _mask_16 "chesslang_mask_16" (const char* data, int low, int span)
    int _trailing_zeros "chesslang_trailing_zeros" (size_t mask)
    void _prefetch "chesslang_prefetch" (void* address)


cdef inline const char* _span_data(object source, Py_ssize_t start, Py_ssize_t end) except NULL:
    # Check a span of a bytes or a bytearray, and return the address of the object's first byte.
    if PyByteArray_CheckExact(source):
        _check_span(start, end, PyByteArray_GET_SIZE(source))
        return PyByteArray_AS_STRING(source)
    _check_span(start, end, len(<bytes?>source))
    return PyBytes_AS_STRING(source)


cdef inline char* _reserve(bytearray buffer, Py_ssize_t at, Py_ssize_t count) except NULL:
    # Make room for `count` bytes at `at`, and return their address.
    cdef Py_ssize_t size = len(buffer)
    _check_span(at, at, size)
    if unlikely(count > size - at):
        PyByteArray_Resize(buffer, 2 * (at + count))
    return PyByteArray_AS_STRING(buffer) + at


cdef inline void _copy(char* target, const char* data, Py_ssize_t size) noexcept:
    # Copy between two objects. A word such as a move takes three pairs of bytes, which may overlap,
    # so that the processor need not guess its length.
    if 2 <= size <= 6:
        memcpy(target, data, 2)
        memcpy(target + (size >> 1) - 1, data + (size >> 1) - 1, 2)
        memcpy(target + size - 2, data + size - 2, 2)
    else:
        memcpy(target, data, size)


cdef inline Py_ssize_t put(bytearray buffer, Py_ssize_t at, str text) except -1:
    cdef Py_ssize_t size = len(text)
    if not PyUnicode_IS_ASCII(text):
        return _put_encoded(buffer, at, text, 0, size)
    _copy(_reserve(buffer, at, size), <char*>PyUnicode_DATA(text), size)
    return at + size


cdef inline Py_ssize_t put_text_span(
    bytearray buffer, Py_ssize_t at, str text, Py_ssize_t start, Py_ssize_t end
) except -1:
    _check_span(start, end, len(text))
    if not PyUnicode_IS_ASCII(text):
        return _put_encoded(buffer, at, text, start, end)
    memmove(_reserve(buffer, at, end - start), <char*>PyUnicode_DATA(text) + start, end - start)
    return at + end - start


cdef inline Py_ssize_t _put_encoded(
    bytearray buffer, Py_ssize_t at, str text, Py_ssize_t start, Py_ssize_t end
) except -1:
    cdef bytes encoded = text[start:end].encode("utf-8", "surrogatepass")
    return put_span(buffer, at, encoded, 0, len(encoded))


cdef inline Py_ssize_t put_span(
    bytearray buffer, Py_ssize_t at, object source, Py_ssize_t start, Py_ssize_t end
) except -1:
    cdef const char* data = _span_data(source, start, end)
    cdef char* target = _reserve(buffer, at, end - start)
    if source is buffer:  # It may have moved as it grew.
        data = PyByteArray_AS_STRING(buffer)
        memmove(target, data + start, end - start)
    else:
        _copy(target, data + start, end - start)
    return at + end - start


cdef inline Py_ssize_t put_byte(bytearray buffer, Py_ssize_t at, Py_ssize_t code) except -1:
    _check_byte(code)
    cdef char* target = _reserve(buffer, at, 1)
    target[0] = <char>code
    return at + 1


cdef inline Py_ssize_t put_int(bytearray buffer, Py_ssize_t at, Py_ssize_t number) except -1:
    cdef size_t rest = <size_t>number
    cdef size_t scaled
    cdef Py_ssize_t count = 1, index
    if number < 0:
        at, rest = put_byte(buffer, at, 45), 0 - rest  # The minus sign.
    scaled = rest
    while scaled > 9:
        scaled, count = scaled // 10, count + 1
    cdef char* target = _reserve(buffer, at, count)
    for index in range(count - 1, -1, -1):
        target[index], rest = <char>(48 + rest % 10), rest // 10
    return at + count


cdef inline str text_of(bytearray buffer, Py_ssize_t end):
    _check_span(0, end, len(buffer))
    return PyUnicode_DecodeUTF8(PyByteArray_AS_STRING(buffer), end, "surrogatepass")


cdef inline Py_ssize_t find_code(
    object codes, Py_ssize_t code, Py_ssize_t start, Py_ssize_t end
) except -1:
    cdef const char* data = _span_data(codes, start, end)
    _check_byte(code)
    cdef const char* found = <const char*>memchr(data + start, <int>code, end - start)
    return end if found == NULL else found - data


cdef inline Py_ssize_t skip_marked(
    bytes codes, Py_ssize_t start, Py_ssize_t end, bytearray marks, Py_ssize_t row
) except -1:
    _check_span(start, end, len(codes))
    _check_span(row, row + 256, len(marks))
    cdef const unsigned char* data = <const unsigned char*>PyBytes_AS_STRING(codes)
    cdef const char* mark = PyByteArray_AS_STRING(marks) + row
    while end - start >= 4 and (
        mark[data[start]] & mark[data[start + 1]] & mark[data[start + 2]] & mark[data[start + 3]]
    ):
        start += 4
    while start < end and mark[data[start]]:
        start += 1
    return start


cdef inline Py_ssize_t follow_steps(
    bytes codes, Py_ssize_t start, Py_ssize_t end, bytearray steps, Py_ssize_t state
) except -1:
    _check_span(start, end, len(codes))
    _check_span(0, 256 * 256, len(steps))
    _check_span(0, state, 255)
    cdef const unsigned char* data = <const unsigned char*>PyBytes_AS_STRING(codes)
    cdef const unsigned char* table = <const unsigned char*>PyByteArray_AS_STRING(steps)
    cdef const unsigned char* row
    cdef Py_ssize_t following
    while start < end:
        row = table + state * 256
        following = row[data[start]]
        if following == 0:
            break
        start += 1
        if following == state:  # A loop, as in a comment. These lookups need not wait for each other.
            while end - start >= 4 and not (
                row[data[start]] ^ state | row[data[start + 1]] ^ state
                | row[data[start + 2]] ^ state | row[data[start + 3]] ^ state
            ):
                start += 4
        state = following
    return start * 256 + state


cdef inline Py_ssize_t byte_mask(
    object source, Py_ssize_t start, Py_ssize_t low, Py_ssize_t high
) except? -9:
    cdef const char* data = _span_data(source, start, <size_t>start + 64) + start
    _check_span(low, high, 255)
    return (
        _mask_16(data, low, high - low)
        | _mask_16(data + 16, low, high - low) << 16
        | _mask_16(data + 32, low, high - low) << 32
        | _mask_16(data + 48, low, high - low) << 48
    )


cdef inline Py_ssize_t lowest_bit(Py_ssize_t mask) noexcept:
    return _trailing_zeros(mask) if mask else -1


cdef inline Py_ssize_t pack_codes(bytes codes, Py_ssize_t start, Py_ssize_t end) except -1:
    cdef Py_ssize_t size = len(codes), index
    _check_span(start, end, size)
    _check_span(0, end - start, 7)
    cdef const unsigned char* data = <const unsigned char*>PyBytes_AS_STRING(codes)
    cdef unsigned long long word = 0
    if PY_LITTLE_ENDIAN and size - start >= 8:
        memcpy(&word, data + start, 8)
        return word & ((1ULL << 8 * (end - start)) - 1)
    for index in range(end - 1, start - 1, -1):
        word = word << 8 | data[index]
    return word


cdef inline Py_ssize_t pack_word(bytes codes, Py_ssize_t start) except -1:
    _check_span(start, <size_t>start + 8, len(codes))
    cdef const unsigned char* data = <const unsigned char*>PyBytes_AS_STRING(codes)
    cdef unsigned long long word = 0, ends
    cdef Py_ssize_t index, count
    if PY_LITTLE_ENDIAN:
        memcpy(&word, data + start, 8)
    else:
        for index in range(8):
            word |= <unsigned long long>data[start + index] << 8 * index
    # The lowest top bit that is set here is that of the first byte below 33.
    ends = (word - 0x21212121212121ULL) & ~word & 0x80808080808080ULL
    if ends == 0:
        return 0
    count = (_trailing_zeros(ends) >> 3) + 1
    return word & ((1ULL << 8 * count) - 1) | count << 56


cdef inline void prefetch(list items, Py_ssize_t index) noexcept:
    if items is not None and <size_t>index < <size_t>len(items):
        _prefetch(PyList_GET_ITEM(items, index))
