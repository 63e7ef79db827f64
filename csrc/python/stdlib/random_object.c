#include "random_object.h"

PyTypeObject *cpython_random_class;
PyObject *math_module;
Py_ssize_t gauss_next_offset;

static Py_ssize_t holder_offset, engine_offset;

static PyObject *set_random_classes(PyObject *module, PyObject *args) {
    PyTypeObject *cpythons, *ours;
    if (!PyArg_ParseTuple(args, "O!O!", &PyType_Type, &cpythons, &PyType_Type, &ours) ||
        !(gauss_next_offset = slot_offset(ours, "gauss_next")) ||
        !(holder_offset = slot_offset(ours, "_xotwist_holder")) ||
        !(engine_offset = slot_offset(ours, "_xotwist_engine")) ||
        !(math_module = PyImport_ImportModule("math")))
        return NULL;
    cpython_random_class = (PyTypeObject *)Py_NewRef(cpythons);
    Py_RETURN_NONE;
}

/* In one step, so that no thread draws a word from both. What stays behind is another stream. */
static PyObject *move_state(PyObject *module, PyObject *args) {
    PyObject *self, *state, *engine;
    if (!PyArg_ParseTuple(args, "O!O!O", cpython_random_class, &self, &state_type, &state, &engine))
        return NULL;
    RandomObject *random = (RandomObject *)self;
    xt_mt *moved = (xt_mt *)((State *)state)->memory, other;
    Py_BEGIN_CRITICAL_SECTION(self);
    if (!*field_at(self, holder_offset)) {
        memcpy(moved->block, random->block, sizeof moved->block);
        moved->pos = random->pos;
        xt_mt_seed_by_array(&other, moved->block, XT_MT_WORDS);
        memcpy(random->block, other.block, sizeof other.block);
        Py_XSETREF(*field_at(self, engine_offset), Py_NewRef(engine));
        *field_at(self, holder_offset) = Py_NewRef(state);
    }
    Py_END_CRITICAL_SECTION();
    Py_RETURN_NONE;
}

PyMethodDef stdlib_functions[] = {
    {"set_random_classes", set_random_classes, METH_VARARGS,
     "set_random_classes(cpythons, ours, /)\n--\n\n"},
    {"move_state", move_state, METH_VARARGS,
     "move_state(generator, state, engine, /)\n--\n\n"
     "Moves the state of one of our Randoms into an MT19937's, unless it has moved already."},
    {0},
};
