/* MT19937's constructor, its `state` and its seeding by RandomState. NumPy's constructor and
 * `state` are slow, since they move each word through a Python object. */
#include "shortcuts.h"

static PyObject *algorithm_key, *state_key, *words_key, *position_key, *acquire_name, *release_name;

/* Interned like NumPy's, since a pickle shows which strings are the same object. */
bool intern_twister_names(PyObject *module) {
    return (algorithm_key = PyUnicode_InternFromString("bit_generator")) &&
           (state_key = PyUnicode_InternFromString("state")) &&
           (words_key = PyUnicode_InternFromString("key")) &&
           (position_key = PyUnicode_InternFromString("pos")) &&
           (acquire_name = PyUnicode_InternFromString("acquire")) &&
           (release_name = PyUnicode_InternFromString("release"));
}

#define FIELD(self, name) field_at(self, xt_bit_generator_layout.name)

XT_INLINE xt_mt *state_of(PyObject *self) {
    return (xt_mt *)field_at(self, xt_numpy_layouts.twister.state);
}

/* Its base class makes the lock, the capsule and the sequence. Doing that twice does no harm. */
static PyObject *init(Call *call) {
    PyObject *self = call->self, *seed = call->arg[0] ? call->arg[0] : Py_None;
    if (!expect_argument(call, 0,
                         absent(seed) || PyLong_CheckExact(seed) || is_seed_sequence(seed)))
        return PASS;
    PyObject *args = PyTuple_Pack(1, seed);
    const bool has_base = args && Py_TYPE(self)->tp_base->tp_init(self, args, NULL) == 0;
    Py_XDECREF(args);
    xt_mt *state = state_of(self);
    if (!has_base || !generate_words(*FIELD(self, sequence), state->block, XT_MT_WORDS))
        return decline(call, UNUSUAL_ARGUMENT, 0);
    state->block[0] = UINT32_C(1) << 31; /* as in NumPy, so that the state is never all zeros */
    state->pos = XT_MT_WORDS - 1;
    bitgen_t *callbacks = (bitgen_t *)FIELD(self, callbacks);
    *callbacks = *(bitgen_t *)FIELD(xt_numpy_layouts.twister.model, callbacks);
    callbacks->state = state;
    note_seeding(self, absent(seed));
    Py_RETURN_NONE;
}

/* Releases of NumPy differ in whether they take the lock to copy a state. So if it is not free,
 * this copies nothing and leaves the call to NumPy. */
static bool copy_under_lock(Call *call, xt_mt *to, const xt_mt *from) {
    PyObject *lock = *FIELD(call->self, lock), *released = NULL;
    PyObject *taken = PyObject_CallMethodOneArg(lock, acquire_name, Py_False);
    if (taken && PyObject_IsTrue(taken) > 0) {
        *to = *from;
        released = PyObject_CallMethodNoArgs(lock, release_name);
    }
    if (!taken)
        clear_conversion_error();
    Py_XDECREF(taken);
    Py_XDECREF(released);
    return expect(call, BUSY, NO_PLACE, released);
}

static PyObject *get_state(Call *call) {
    xt_mt state;
    if (!copy_under_lock(call, &state, state_of(call->self)))
        return PASS;
    PyObject *words = PyArray_SimpleNew(1, &(npy_intp){XT_MT_WORDS}, NPY_UINT32);
    if (!words)
        return NULL;
    memcpy(PyArray_DATA((PyArrayObject *)words), state.block, sizeof state.block);
    return Py_BuildValue("{ONO{ONOi}}", algorithm_key, PyType_GetName(Py_TYPE(call->self)),
                         state_key, words_key, words, position_key, (int)state.pos);
}

/* A new reference, or NULL. */
static PyObject *entry_of(PyObject *dict, PyObject *key) {
    PyObject *entry = dict && PyDict_CheckExact(dict) ? PyObject_GetItem(dict, key) : NULL;
    if (!entry)
        clear_conversion_error();
    return entry;
}

static bool read_state(PyObject *given, xt_mt *state) {
    PyObject *name = entry_of(given, algorithm_key);
    PyObject *parts = name && is_text(name, "MT19937") ? entry_of(given, state_key) : NULL;
    PyObject *words = parts ? entry_of(parts, words_key) : NULL;
    PyObject *place = words ? entry_of(parts, position_key) : NULL;
    const uint32_t *block = place ? words_of_array(words) : NULL;
    int64_t position;
    const bool is_plain = block && PyArray_SIZE((PyArrayObject *)words) == XT_MT_WORDS &&
                          read_integer(place, &position) && position >= 0 &&
                          position <= XT_MT_WORDS;
    if (is_plain) {
        memcpy(state->block, block, sizeof state->block);
        state->pos = (uint32_t)position;
    }
    Py_XDECREF(name);
    Py_XDECREF(parts);
    Py_XDECREF(words);
    Py_XDECREF(place);
    return is_plain;
}

static PyObject *set_state(Call *call) {
    xt_mt state;
    if (!expect(call, UNUSUAL_VALUES, 0, read_state(call->arg[0], &state)) ||
        !copy_under_lock(call, state_of(call->self), &state))
        return PASS;
    note_seeding(call->self, false);
    Py_RETURN_NONE;
}

static PyObject *get_or_set_state(Call *call) {
    return call->arg[0] ? set_state(call) : get_state(call);
}

static PyObject *seed(Call *call) {
    int64_t number;
    xt_source *source = &call->access.source;
    PyObject *twister = call->access.owner;
    if (!expect_argument(
            call, 0, read_integer(call->arg[0], &number) && number >= 0 && number <= UINT32_MAX) ||
        !expect(call, UNKNOWN_STATE, NO_PLACE, Py_IS_TYPE(twister, xt_numpy_layouts.twister.cls)))
        return PASS;
    if (!begin_short_draw(&call->access))
        return NULL;
    xt_mt_seed_2002(source->engine.words, (uint32_t)number);
    *source->spare = (xt_spare){0};
    PyObject *dropped = *FIELD(twister, sequence);
    *FIELD(twister, sequence) = Py_NewRef(Py_None);
    end_short_draw(&call->access);
    note_seeding(twister, false);
    Py_DECREF(dropped);
    Py_RETURN_NONE;
}

const Method twister_methods[] = {
    {&twister_family, "__init__", init, SIGNATURE({"seed", XT_NONE}), .examples = "7"},
    {&twister_family, "state", get_or_set_state, SIGNATURE({"state", XT_NONE}),
     .examples =
         "; {'bit_generator': 'MT19937', 'state': {'key': arange(624, dtype='u4'), 'pos': 7}}"},
    {&random_state_family, "seed", seed, SIGNATURE({"seed", XT_NONE}), .examples = "2**32 - 1"},
    {0},
};
