/* Two functions that every supported CPython exports, but the limited API of 3.11 lacks. Without
 * them some calls would be slower than the host's, so _bridge.py looks them up at import. */
#ifndef XT_CPYTHON_H
#define XT_CPYTHON_H
#include "native.h"

extern PyObject *(*vectorcall)(PyObject *function, PyObject *const *args, size_t count,
                               PyObject *keywords);

PyObject *int_from_little_endian(const uint8_t *bytes, size_t length);

#endif
