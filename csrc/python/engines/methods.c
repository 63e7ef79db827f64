/* The fast methods of the engines and of mtwist.State. */
#include "methods.h"

XT_INLINE bool locate(Call *call) {
    State *state = state_in(call->self, call->binding->slot);
    if (state)
        open_state(&call->access, state);
    return expect(call, UNKNOWN_STATE, NO_PLACE, state);
}

XT_INLINE bool find_free_engine(PyObject *self, const Binding *binding, xt_engine *engine) {
    State *state = state_in(self, binding->slot);
    return state && view_if_free(state, engine);
}

static PyObject *engine_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                              PyObject *keywords, Binding *binding) {
    return run_body(locate, self, args, count, keywords, binding);
}

static PyObject *engine_uniform_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                      PyObject *keywords, Binding *binding) {
    return run_uniform(find_free_engine, engine_entry, self, args, count, keywords, binding);
}

static PyObject *draw_distribution(Call *call) {
    xt_draw draw;
    Target target;
    return start_draw(call, true, &draw, &target) && read_scalar_parameters(call, &draw)
               ? deliver(call, &draw, &target)
               : PASS;
}

static PyObject *shuffle(Call *call) {
    PyObject *items = call->arg[0];
    return items && PyList_CheckExact(items)
               ? shuffle_list(call, XT_PARTNER_BELOW, SHARE_GIL)
               : shuffle_array(call, XT_PARTNER_BELOW, items, 0, false);
}

bool view_plain_bytes(Call *call, Py_buffer *view, xt_draw *draw) {
    PyObject *buffer = call->arg[0];
    const bool takes_any_bytes =
        buffer && (PyByteArray_CheckExact(buffer) ||
                   (PyArray_CheckExact(buffer) && PyArray_ISINTEGER((PyArrayObject *)buffer)));
    if (!takes_any_bytes ||
        PyObject_GetBuffer(buffer, view, PyBUF_WRITABLE | PyBUF_C_CONTIGUOUS) < 0) {
        clear_conversion_error();
        return expect_argument(call, 0, false);
    }
    xt_start_draw(draw, &xt_our_bytes, XT_NO_DIALECT);
    xt_our_bytes.prepare(draw, (size_t)view->len);
    return true;
}

static PyObject *fill_bytes(Call *call) {
    Py_buffer view;
    xt_draw draw;
    int64_t workers;
    if (!read_workers_of(call, &workers) || !view_plain_bytes(call, &view, &draw))
        return PASS;
    bool filled = run_draw(call, &draw, view.buf, (size_t)view.len, workers);
    PyBuffer_Release(&view);
    return filled ? Py_NewRef(Py_None) : NULL;
}

XT_INLINE bool next_word(Call *call, bool wide, uint64_t *word) {
    const xt_engine *engine = &call->access.source.engine;
    if (!begin_short_draw(&call->access))
        return false;
    *word = wide ? xt_next_u64(engine) : xt_next_u32(engine);
    end_short_draw(&call->access);
    return true;
}

static PyObject *lrand(Call *call) {
    uint64_t word;
    return next_word(call, false, &word) ? PyLong_FromUnsignedLongLong(word) : NULL;
}

static PyObject *llrand(Call *call) {
    uint64_t word;
    return next_word(call, true, &word) ? PyLong_FromUnsignedLongLong(word) : NULL;
}

static PyObject *drand(Call *call) {
    uint64_t word;
    return next_word(call, false, &word) ? PyFloat_FromDouble((double)word * 0x1p-32) : NULL;
}

static PyObject *ldrand(Call *call) {
    uint64_t word;
    return next_word(call, true, &word)
               ? PyFloat_FromDouble(fmin((double)word * 0x1p-64, 1 - 0x1p-53))
               : NULL;
}

const Family engine_family = {"engine", engine_entry, engine_uniform_entry, xt_our_distributions,
                              draw_distribution};
const Family mtwist_family = {"mtwist", .entry = engine_entry};

const Method engine_methods[] = {
    {&engine_family, "shuffle", shuffle, SIGNATURE({"items", XT_REQUIRED}),
     .doc = "Shuffle a mutable sequence in place, or an array along its first axis."},
    {&engine_family, "fill_bytes", fill_bytes, SIGNATURE({"buffer", XT_REQUIRED}, XT_NAMED_WORKERS),
     .doc =
         "Fill a writable buffer of bytes or integers with the engine's words, little-endian.\n\n"
         "The rest of a last, partly used word is dropped."},
    {&mtwist_family, "lrand", lrand, NO_ARGUMENTS, .doc = "Draw a 32-bit word."},
    {&mtwist_family, "llrand", llrand, NO_ARGUMENTS,
     .doc = "Draw a 64-bit word: two words, the first on top."},
    {&mtwist_family, "drand", drand, NO_ARGUMENTS, .doc = "Draw a number in [0, 1) from one word."},
    {&mtwist_family, "ldrand", ldrand, NO_ARGUMENTS,
     .doc = "Draw a number in [0, 1) from two words, rounded to the nearest double below 1."},
    {0},
};
