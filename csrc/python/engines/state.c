/* Makes engine objects, each a working numpy.random.BitGenerator before any __init__ runs. */
#include "state.h"
#include "python/call/numpy_api.h"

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

bool add_state_type(PyObject *module) { return PyModule_AddType(module, &state_type) == 0; }

/* NumPy makes one of these calls for each value, so they do not ask which engine they serve. */

static uint64_t xoshiro_u64(void *state) { return xt_xoshiro_next(((xt_xoshiro *)state)->s); }
static double xoshiro_uniform(void *state) { return xt_top53(xoshiro_u64(state)); }
static uint32_t xoshiro_u32(void *state) {
    xt_engine engine = xt_xoshiro_view(state);
    return xt_next_u32(&engine);
}

#define BLOCK_AND_POS(state) ((xt_mt *)(state))->block, &((xt_mt *)(state))->pos
uint64_t twister_u64(void *state) { return xt_mt_next_u64(BLOCK_AND_POS(state)); }
uint32_t twister_u32(void *state) { return xt_mt_next(BLOCK_AND_POS(state)); }
static uint64_t twister_word(void *state) { return xt_mt_next(BLOCK_AND_POS(state)); }
double twister_uniform(void *state) { return xt_mt_next_uniform(BLOCK_AND_POS(state)); }

static void start_xoshiro(void *state, uint64_t seed) { xt_xoshiro_seed(state, seed); }
static void start_mt(void *state, uint64_t unused) { xt_mt_seed_1998(state, 4357); }

const xt_our_engine xt_our_engines[] = {
    {XT_XOSHIRO256, sizeof(xt_xoshiro), offsetof(xt_xoshiro, half), start_xoshiro, xoshiro_u64,
     xoshiro_u32, xoshiro_uniform, xoshiro_u64},
    {XT_MT19937, sizeof(xt_mt), offsetof(xt_mt, pos), start_mt, twister_u64, twister_u32,
     twister_uniform, twister_word},
};

bitgen_t callbacks_of(xt_engine engine) {
    const xt_our_engine *row = &xt_our_engines[engine.kind];
    assert(row->kind == engine.kind);
    return (bitgen_t){engine.words, row->next_uint64, row->next_uint32, row->next_double,
                      row->next_raw};
}

static State *new_state(const xt_our_engine *row, uint64_t seed, bitgen_t *callbacks) {
    const bool is_twister = row->kind == XT_MT19937;
    const size_t lent_at = is_twister ? (row->bytes + 7) / 8 * 8 : 0;
    State *state = PyObject_Malloc(sizeof *state + lent_at + sizeof *state->lent);
    if (!state)
        return (State *)PyErr_NoMemory();
    PyObject_Init((PyObject *)state, &state_type);
    char *memory = (char *)state->memory;
    state->lent = (xotwist_rng *)(memory + lent_at);
    *state->lent = (xotwist_rng){.twister_ = is_twister ? memory : NULL};
    row->start(memory, seed);
    state->engine = (xt_engine){row->kind, memory, memory + row->cursor_offset};
    *callbacks = callbacks_of(state->engine);
    if (!(state->lock = lock_new()))
        Py_CLEAR(state);
    return state;
}

xt_bit_generator_fields xt_bit_generator_layout;
xt_engine_class xt_engine_layout;

bool is_engine_class(PyObject *cls) {
    return PyType_Check(cls) && xt_engine_layout.base &&
           PyType_IsSubtype((PyTypeObject *)cls, xt_engine_layout.base) &&
           ((PyTypeObject *)cls)->tp_basicsize > xt_engine_layout.state;
}

/* BitGenerator.__init__ would make a seed sequence and a lock, and take longer than all else. So we
 * fill in its fields ourselves. They are public, in numpy/random/bit_generator.pxd. */
static PyObject *new_engine(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    int64_t kind;
    if (count != 3 || !is_engine_class(args[0]) || !read_int(args[1], &kind) ||
        !PyLong_Check(args[2]))
        return PyErr_Format(PyExc_TypeError, "expected an engine class, its kind and a seed");
    const xt_our_engine *row = NULL;
    for (size_t i = 0; i < XT_COUNT(xt_our_engines); i++)
        if (xt_our_engines[i].kind == kind)
            row = &xt_our_engines[i];
    if (!row)
        return PyErr_Format(PyExc_ValueError, "no engine of ours is of this kind");
    PyTypeObject *type = (PyTypeObject *)args[0];
    PyObject *nothing = PyTuple_New(0);
    PyObject *self = nothing ? xt_engine_layout.base->tp_new(type, nothing, NULL) : NULL;
    Py_XDECREF(nothing);
    if (!self)
        return NULL;
    bitgen_t *callbacks = (bitgen_t *)field_at(self, xt_bit_generator_layout.callbacks);
    State *state = new_state(row, PyLong_AsUnsignedLongLongMask(args[2]), callbacks);
    PyObject *capsule = state ? PyCapsule_New(callbacks, "BitGenerator", NULL) : NULL;
    *field_at(self, xt_engine_layout.state) = (PyObject *)state;
    if (!capsule) {
        Py_DECREF(self);
        return NULL;
    }
    Py_XSETREF(*field_at(self, xt_bit_generator_layout.capsule), capsule);
    Py_XSETREF(*field_at(self, xt_bit_generator_layout.lock), Py_NewRef(state->lock));
    *field_at(self, xt_engine_layout.seeding) = Py_NewRef(args[2]);
    return self;
}

static PyObject *callbacks_address(PyObject *module, PyObject *capsule) {
    void *bitgen = PyCapsule_GetPointer(capsule, "BitGenerator");
    return bitgen ? PyLong_FromVoidPtr(bitgen) : NULL;
}

PyMethodDef state_functions[] = {
    {"callbacks_address", callbacks_address, METH_O,
     "callbacks_address(capsule, /)\n--\n\nWhere a bit generator's bitgen_t lies."},
    {"new_engine", AS_CFUNCTION(new_engine), METH_FASTCALL,
     "new_engine(cls, kind, seed, /)\n--\n\n"
     "A xoshiro256** from the 64-bit seed, or an MT19937 in some valid state."},
    {0},
};
