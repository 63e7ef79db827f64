/* Runs a draw on a locked engine, into memory, an array, a number or a list. */
#ifndef XT_DELIVER_H
#define XT_DELIVER_H
#include "method.h"

/* A long fill releases the GIL and answers signals. False means that an exception is set. */
bool core_fill(Core *core, const xt_draw *draw, void *out, size_t count);

XT_INLINE PyObject *deliver_uniform(Core *core) {
    double u;
    return core_next_uniform(core, &u) ? PyFloat_FromDouble(u) : NULL;
}

/* The rest return PASS for arguments that they do not handle. */

/* A Python number, a new array of the given size, or `out`. `order` holds the contiguity flags of
 * which `out` needs one; it is filled in memory order. */
PyObject *deliver(Core *core, const xt_draw *draw, int type, PyObject *size, PyObject *out,
                  int order);

PyObject *deliver_bytes(Core *core, Py_ssize_t length);

/* Shuffles a list, or an array along its first axis. */
PyObject *deliver_shuffle(Core *core, xt_partner_rule rule, PyObject *items);

#endif
