# What compiled code has in place of chesslang/raw.py.

from libc.string cimport memchr, memcmp, memcpy

cdef extern from "Python.h":
    void* PyUnicode_DATA(object text)
    Py_ssize_t PyUnicode_GET_LENGTH(object text)
    char* PyBytes_AS_STRING(object codes)
    Py_ssize_t PyBytes_GET_SIZE(object codes)

ctypedef const unsigned char* RawBytes
ctypedef unsigned char* RawBuffer

cdef inline Py_ssize_t put(RawBuffer buffer, Py_ssize_t at, str text) noexcept:
    return put_span(buffer, at, <RawBytes>PyUnicode_DATA(text), 0, PyUnicode_GET_LENGTH(text))

cdef inline Py_ssize_t put_span(
    RawBuffer buffer, Py_ssize_t at, RawBytes source, Py_ssize_t start, Py_ssize_t end
) noexcept:
    memcpy(buffer + at, source + start, end - start)
    return at + end - start

cdef inline bint stands_at(RawBytes codes, Py_ssize_t at, bytes wanted) noexcept:
    return memcmp(codes + at, PyBytes_AS_STRING(wanted), PyBytes_GET_SIZE(wanted)) == 0

cdef inline Py_ssize_t find_code(RawBytes codes, int code, Py_ssize_t start, Py_ssize_t end) noexcept:
    cdef RawBytes found = <RawBytes>memchr(codes + start, code, end - start) if start < end else NULL
    return end if found == NULL else found - codes
