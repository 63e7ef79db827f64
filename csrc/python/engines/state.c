/* Makes engine objects, each a working numpy.random.BitGenerator before any __init__ runs. */
#include "state.h"
#include "python/arrays/numpy_api.h"
#include <stddef.h>

static void free_state(PyObject *self) {
    Py_XDECREF(((State *)self)->lock);
    PyObject_Free(self);
}

static PyObject *address(PyObject *self, void *unused) {
    return PyLong_FromVoidPtr(((State *)self)->memory);
}

PyTypeObject state_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "xotwist._native.State",
    .tp_doc = "The memory of an engine.",
    .tp_basicsize = sizeof(State),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = free_state,
    .tp_members =
        (PyMemberDef[]){{"lock", T_OBJECT_EX, offsetof(State, lock), READONLY, NULL}, {0}},
    .tp_getset = (PyGetSetDef[]){{"address", address, NULL, NULL, NULL}, {0}},
};

/* NumPy makes one of these calls for each value, so they do not ask which engine they serve. */

uint64_t xoshiro_u64(void *state) { return xt_xoshiro_next(((xt_xoshiro *)state)->s); }
static double xoshiro_uniform(void *state) { return xt_top53(xoshiro_u64(state)); }
static uint32_t xoshiro_u32(void *state) {
    xt_engine engine = xt_xoshiro_view(state);
    return xt_next_u32(&engine);
}

#define BLOCK_AND_POS(state) ((xt_mt *)(state))->block, &((xt_mt *)(state))->pos
uint64_t mt_u64(void *state) { return xt_mt_next_u64(BLOCK_AND_POS(state)); }
static uint32_t mt_u32(void *state) { return xt_mt_next(BLOCK_AND_POS(state)); }
static uint64_t mt_word(void *state) { return xt_mt_next(BLOCK_AND_POS(state)); }
static double mt_uniform(void *state) { return xt_mt_next_uniform(BLOCK_AND_POS(state)); }

static State *new_state(bool is_twister, uint64_t seed, bitgen_t *callbacks) {
    State *state =
        PyObject_Malloc(sizeof *state + (is_twister ? sizeof(xt_mt) : sizeof(xt_xoshiro)));
    if (!state)
        return (State *)PyErr_NoMemory();
    PyObject_Init((PyObject *)state, &state_type);
    void *memory = state->memory;
    if (is_twister) {
        xt_mt_seed_1998(memory, 4357);
        state->engine = xt_mt_view(memory);
        *callbacks = (bitgen_t){memory, mt_u64, mt_u32, mt_uniform, mt_word};
    } else {
        xt_xoshiro_seed(memory, seed);
        state->engine = xt_xoshiro_view(memory);
        *callbacks = (bitgen_t){memory, xoshiro_u64, xoshiro_u32, xoshiro_uniform, xoshiro_u64};
    }
    if (!(state->lock = lock_new()))
        Py_CLEAR(state);
    return state;
}

/* BitGenerator.__init__ would make a seed sequence and a lock, and take longer than all else. So we
 * fill in its fields ourselves. They are public, in numpy/random/bit_generator.pxd. */
static struct {
    PyTypeObject *base;
    Py_ssize_t lock, capsule, callbacks, state, seeding;
} engine_layout;

static PyObject *set_engine_layout(PyObject *module, PyObject *args) {
    PyTypeObject *engine;
    if (!PyArg_ParseTuple(args, "O!nnn", &PyType_Type, &engine, &engine_layout.lock,
                          &engine_layout.capsule, &engine_layout.callbacks) ||
        !(engine_layout.state = slot_offset(engine, "_state")) ||
        !(engine_layout.seeding = slot_offset(engine, "_seeding")))
        return NULL;
    engine_layout.base = (PyTypeObject *)Py_NewRef(engine->tp_base);
    Py_RETURN_NONE;
}

static PyObject *new_engine(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    PyTypeObject *type = (PyTypeObject *)args[0];
    if (count != 3 || !PyType_Check(type) || !PyLong_Check(args[2]) || !engine_layout.base ||
        !PyType_IsSubtype(type, engine_layout.base) || type->tp_basicsize <= engine_layout.state)
        return PyErr_Format(PyExc_TypeError, "expected an engine class, a flag and a seed");
    PyObject *nothing = PyTuple_New(0);
    PyObject *self = nothing ? engine_layout.base->tp_new(type, nothing, NULL) : NULL;
    Py_XDECREF(nothing);
    if (!self)
        return NULL;
    bitgen_t *callbacks = (bitgen_t *)field_at(self, engine_layout.callbacks);
    State *state = new_state(args[1] == Py_True, PyLong_AsUnsignedLongLongMask(args[2]), callbacks);
    PyObject *capsule = state ? PyCapsule_New(callbacks, "BitGenerator", NULL) : NULL;
    *field_at(self, engine_layout.state) = (PyObject *)state;
    if (!capsule) {
        Py_DECREF(self);
        return NULL;
    }
    Py_XSETREF(*field_at(self, engine_layout.capsule), capsule);
    Py_XSETREF(*field_at(self, engine_layout.lock), Py_NewRef(state->lock));
    *field_at(self, engine_layout.seeding) = Py_NewRef(args[2]);
    return self;
}

PyMethodDef state_functions[] = {
    {"set_engine_layout", set_engine_layout, METH_VARARGS,
     "set_engine_layout(engine, lock, capsule, callbacks, /)\n--\n\n"
     "Names the base class of the engines, and the offsets of BitGenerator's fields."},
    {"new_engine", AS_CFUNCTION(new_engine), METH_FASTCALL,
     "new_engine(cls, is_twister, seed, /)\n--\n\n"
     "A xoshiro256** from the 64-bit seed, or an MT19937 in some valid state."},
    {0},
};
