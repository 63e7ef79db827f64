/* MT19937's constructor and its `state`, in which NumPy moves each word through a Python object. */
#include "shortcuts.h"

static PyTypeObject *twister_class;
static initproc hosts_init;
static PyGetSetDef *hosts_state;
static PyObject *algorithm_key, *state_key, *words_key, *position_key, *acquire_name, *release_name;

static struct {
    Py_ssize_t sequence, lock, callbacks, state;
} offsets;
static bitgen_t callbacks; /* of any Twister, but for `state` */

XT_INLINE xt_mt *state_of(PyObject *self) { return (xt_mt *)field_at(self, offsets.state); }

XT_INLINE bool may_shorten(PyObject *self) {
    return Py_IS_TYPE(self, twister_class) && may_take_shortcut();
}

/* Its base class makes the lock, the capsule and the sequence. Doing that twice does no harm. */
static bool init_quickly(PyObject *self, PyObject *args) {
    PyObject *seed = PyTuple_GET_SIZE(args) == 1 ? PyTuple_GET_ITEM(args, 0) : NULL;
    xt_mt *state = state_of(self);
    if (!(absent(seed) || PyLong_CheckExact(seed) || is_seed_sequence(seed)) ||
        twister_class->tp_base->tp_init(self, args, NULL) < 0 ||
        !generate_words(*field_at(self, offsets.sequence), state->block, XT_MT_WORDS))
        return false;
    state->block[0] = UINT32_C(1) << 31, state->pos = XT_MT_WORDS - 1;
    bitgen_t *own = (bitgen_t *)field_at(self, offsets.callbacks);
    *own = callbacks, own->state = state;
    return true;
}

static int init(PyObject *self, PyObject *args, PyObject *keywords) {
    if (!keywords && PyTuple_GET_SIZE(args) <= 1 && may_shorten(self) && init_quickly(self, args))
        return count_shortcut(), 0;
    return PyErr_Occurred() ? -1 : hosts_init(self, args, keywords);
}

/* Releases of NumPy with a re-entrant lock differ in whether they take it to copy a state. So if
 * another thread holds it, this copies nothing and leaves the call to NumPy. Releases with the
 * older, plain lock never take it here. */
static bool copy_under_lock(PyObject *self, xt_mt *to, const xt_mt *from) {
    PyObject *lock = *field_at(self, offsets.lock);
    if (!Py_IS_TYPE(lock, numpy_lock_type))
        return false;
    if (!numpy_lock_kind.is_reentrant)
        return *to = *from, true;
    PyObject *taken = PyObject_CallMethodOneArg(lock, acquire_name, Py_False), *released = NULL;
    if (taken == Py_True) {
        *to = *from;
        released = PyObject_CallMethodNoArgs(lock, release_name);
    }
    Py_XDECREF(taken);
    Py_XDECREF(released);
    return released;
}

static PyObject *get_state(PyObject *self, void *unused) {
    xt_mt state;
    if (!may_shorten(self) || !copy_under_lock(self, &state, state_of(self)))
        return PyErr_Occurred() ? NULL : hosts_state->get(self, hosts_state->closure);
    PyObject *words = PyArray_SimpleNew(1, &(npy_intp){XT_MT_WORDS}, NPY_UINT32);
    if (!words)
        return NULL;
    memcpy(PyArray_DATA((PyArrayObject *)words), state.block, sizeof state.block);
    count_shortcut();
    return Py_BuildValue("{ONO{ONOi}}", algorithm_key, PyType_GetName(twister_class), state_key,
                         words_key, words, position_key, (int)state.pos);
}

/* A new reference, or NULL. */
static PyObject *entry_of(PyObject *dict, PyObject *key) {
    PyObject *entry = dict && PyDict_CheckExact(dict) ? PyObject_GetItem(dict, key) : NULL;
    if (!entry)
        drop_complaint();
    return entry;
}

static bool set_quickly(PyObject *self, PyObject *given) {
    PyObject *name = entry_of(given, algorithm_key);
    PyObject *parts = name && is_text(name, "MT19937") ? entry_of(given, state_key) : NULL;
    PyObject *words = parts ? entry_of(parts, words_key) : NULL;
    PyObject *place = words ? entry_of(parts, position_key) : NULL;
    const uint32_t *block = place ? words_of_array(words) : NULL;
    int64_t position;
    bool is_plain = block && PyArray_SIZE((PyArrayObject *)words) == XT_MT_WORDS &&
                    read_integer(place, &position) && position >= 0 && position <= XT_MT_WORDS;
    if (is_plain) {
        xt_mt state;
        memcpy(state.block, block, sizeof state.block);
        state.pos = (uint32_t)position;
        is_plain = copy_under_lock(self, state_of(self), &state);
    }
    if (is_plain)
        note_seeding(self, false);
    Py_XDECREF(name);
    Py_XDECREF(parts);
    Py_XDECREF(words);
    Py_XDECREF(place);
    return is_plain;
}

static int set_state(PyObject *self, PyObject *given, void *unused) {
    if (given && may_shorten(self) && set_quickly(self, given))
        return count_shortcut(), 0;
    return PyErr_Occurred() ? -1 : hosts_state->set(self, given, hosts_state->closure);
}

bool patch_twister(PyTypeObject *cls, PyGetSetDescrObject *descriptor) {
    static PyGetSetDef ours;
    /* Interned like NumPy's, since a pickle shows which strings are the same object. */
    if (!(algorithm_key = PyUnicode_InternFromString("bit_generator")) ||
        !(state_key = PyUnicode_InternFromString("state")) ||
        !(words_key = PyUnicode_InternFromString("key")) ||
        !(position_key = PyUnicode_InternFromString("pos")) ||
        !(acquire_name = PyUnicode_InternFromString("acquire")) ||
        !(release_name = PyUnicode_InternFromString("release")))
        return false;
    twister_class = (PyTypeObject *)Py_NewRef(cls);
    hosts_init = cls->tp_init, hosts_state = descriptor->d_getset;
    ours = (PyGetSetDef){hosts_state->name, get_state, set_state, hosts_state->doc, NULL};
    replace_init(cls, init);
    descriptor->d_getset = &ours;
    return true;
}

static PyObject *set_twister_layout(PyObject *module, PyObject *args) {
    PyObject *model;
    if (!PyArg_ParseTuple(args, "O!nnn", twister_class, &model, &offsets.sequence, &offsets.lock,
                          &offsets.callbacks))
        return NULL;
    callbacks = *(bitgen_t *)field_at(model, offsets.callbacks);
    offsets.state = (char *)callbacks.state - (char *)model;
    Py_RETURN_NONE;
}

PyMethodDef twister_functions[] = {
    {"set_twister_layout", set_twister_layout, METH_VARARGS,
     "set_twister_layout(model, sequence, lock, callbacks, /)\n--\n\n"},
    {0},
};
