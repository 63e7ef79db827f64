/* The fast methods of the engines and of mtwist.State. */
#include "state.h"

#include "distributions/table.h"
#include "python/arrays/deliver.h"
#include "python/arrays/shuffles.h"
#include "streams.h"

XT_INLINE bool locate(PyObject *self, const Binding *binding, Access *access) {
    State *state = state_in(self, binding->offset);
    if (state)
        open_state(access, state);
    return state;
}

XT_INLINE bool view_if_free(PyObject *self, const Binding *binding, xt_engine *engine) {
    State *state = state_in(self, binding->offset);
    return state && !state->lock->owner && (*engine = state->engine, true);
}

static PyObject *distribution_body(Call *call) {
    xt_draw draw;
    Target target;
    return start_draw(call, true, &draw, &target) && read_scalar_parameters(call, &draw)
               ? deliver(call, &draw, &target)
               : PASS;
}

ENTRY(distribution_entry, locate, distribution_body)
UNIFORM_ENTRY(uniform_entry, view_if_free, locate, distribution_entry)

METHOD(shuffle, locate, "shuffle", .signature = {{"items", XT_REQUIRED}},
       .doc = "Shuffle a mutable sequence in place, or an array along its first axis.") {
    PyObject *items = call->arg[0];
    return items && PyList_CheckExact(items)
               ? shuffle_list(call, XT_PARTNER_BELOW, items)
               : shuffle_array(call, XT_PARTNER_BELOW, items, 0, false);
}

bool view_plain_bytes(PyObject *buffer, Py_buffer *view, xt_draw *draw) {
    if (!buffer || !(PyByteArray_CheckExact(buffer) ||
                     (PyArray_CheckExact(buffer) && PyArray_ISINTEGER((PyArrayObject *)buffer))))
        return false;
    if (PyObject_GetBuffer(buffer, view, PyBUF_WRITABLE | PyBUF_C_CONTIGUOUS) < 0) {
        PyErr_Clear();
        return false;
    }
    xt_start_draw(draw, &xt_our_bytes, 0);
    xt_our_bytes.prepare(draw, (size_t)view->len);
    return true;
}

METHOD(fill_bytes, locate, "fill_bytes", .signature = {{"buffer", XT_REQUIRED}, XT_NAMED_WORKERS},
       .doc =
           "Fill a writable buffer of bytes or integers with the engine's words, little-endian.\n\n"
           "The rest of a last, partly used word is dropped.") {
    Py_buffer view;
    xt_draw draw;
    size_t workers;
    if (!read_workers(call->arg[1], &workers) || !view_plain_bytes(call->arg[0], &view, &draw))
        return PASS;
    bool filled = run_draw(call, &draw, view.buf, (size_t)view.len, workers);
    PyBuffer_Release(&view);
    return filled ? Py_NewRef(Py_None) : NULL;
}

#define OUR_ROW(name) &xt_our_##name,
const xt_distribution *const our_distributions[] = {XT_OUR_DISTRIBUTIONS(OUR_ROW) NULL};

const Family engine_family = {"engine", (const Method *const[]){&shuffle, &fill_bytes, NULL},
                              our_distributions, distribution_entry, uniform_entry};

XT_INLINE bool next_word(Call *call, bool wide, uint64_t *word) {
    const xt_engine *engine = &call->access.source.engine;
    if (!enter(&call->access))
        return false;
    *word = wide ? xt_next_u64(engine) : xt_next_u32(engine);
    leave(&call->access);
    return true;
}

METHOD(lrand, locate, "lrand", .doc = "Draw a 32-bit word.") {
    uint64_t word;
    return next_word(call, false, &word) ? PyLong_FromUnsignedLongLong(word) : NULL;
}

METHOD(llrand, locate, "llrand", .doc = "Draw a 64-bit word: two words, the first on top.") {
    uint64_t word;
    return next_word(call, true, &word) ? PyLong_FromUnsignedLongLong(word) : NULL;
}

METHOD(drand, locate, "drand", .doc = "Draw a number in [0, 1) from one word.") {
    uint64_t word;
    return next_word(call, false, &word) ? PyFloat_FromDouble((double)word * 0x1p-32) : NULL;
}

METHOD(ldrand, locate, "ldrand",
       .doc = "Draw a number in [0, 1) from two words, rounded to the nearest double below 1.") {
    uint64_t word;
    return next_word(call, true, &word)
               ? PyFloat_FromDouble(fmin((double)word * 0x1p-64, 1 - 0x1p-53))
               : NULL;
}

const Family mtwist_family = {
    "mtwist", .methods = (const Method *const[]){&lrand, &llrand, &drand, &ldrand, NULL}};
