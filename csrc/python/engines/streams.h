/* What the methods of Streams take from those of the engines. */
#ifndef XT_PYTHON_STREAMS_H
#define XT_PYTHON_STREAMS_H
#include "python/method.h"

extern const xt_distribution *const our_distributions[];

/* Gets the contiguous memory of a buffer that takes any bytes, and prepares their draw. */
bool view_plain_bytes(PyObject *buffer, Py_buffer *view, xt_draw *draw);

#endif
