/* Makes engine objects, each a working numpy.random.BitGenerator before any __init__ runs. */
#include "method.h"
#include <numpy/random/bitgen.h>

/* NumPy makes one of these calls for each value, so they do not ask which engine they serve. */

static uint32_t xoshiro_u32(void *state) { return xt_xoshiro_next_u32(state); }
static uint64_t xoshiro_u64(void *state) { return xt_xoshiro_next(((xt_xoshiro *)state)->s); }
static double xoshiro_uniform(void *state) { return xt_top53(xoshiro_u64(state)); }

static uint32_t mt_u32(void *state) { return xt_mt_next(state); }
static uint64_t mt_word(void *state) { return xt_mt_next(state); }
static uint64_t mt_u64(void *state) { return xt_mt_next_u64(state); }
static double mt_uniform(void *state) { return xt_mt_next_uniform(state); }

static struct {
    PyTypeObject *engine;
    newfunc base_new;
    initproc base_init;
    PyObject *init_arguments, *capsule_name;
    PyMemberDef *core, *seeding;
} known;

/* NumPy's __init__ insists on a seed sequence. It gets a placeholder; the real one is lazy. */
static PyObject *set_engine_class(PyObject *module, PyObject *args) {
    PyObject *engine, *placeholder;
    if (!PyArg_ParseTuple(args, "O!O", &PyType_Type, &engine, &placeholder) ||
        !(known.core = find_slot((PyTypeObject *)engine, "_core")) ||
        !(known.seeding = find_slot((PyTypeObject *)engine, "_seeding")) ||
        !(known.init_arguments = PyTuple_Pack(1, placeholder)) ||
        !(known.capsule_name = PyUnicode_InternFromString("capsule")))
        return NULL;
    known.engine = (PyTypeObject *)Py_NewRef(engine);
    PyTypeObject *base = PyType_GetSlot(known.engine, Py_tp_base);
    known.base_new = (newfunc)PyType_GetSlot(base, Py_tp_new);
    known.base_init = (initproc)PyType_GetSlot(base, Py_tp_init);
    return Py_NewRef(Py_None);
}

static bool connect_to_numpy(PyObject *self, xt_engine *engine) {
    if (known.base_init(self, known.init_arguments, NULL) < 0)
        return false;
    PyObject *capsule = PyObject_GetAttr(self, known.capsule_name);
    bitgen_t *bitgen = capsule ? PyCapsule_GetPointer(capsule, "BitGenerator") : NULL;
    if (bitgen && engine->mt)
        *bitgen = (bitgen_t){engine->mt, mt_u64, mt_u32, mt_uniform, mt_word};
    else if (bitgen)
        *bitgen =
            (bitgen_t){&engine->xoshiro, xoshiro_u64, xoshiro_u32, xoshiro_uniform, xoshiro_u64};
    Py_XDECREF(capsule);
    return bitgen != NULL;
}

static PyObject *new_engine(PyObject *module, PyObject *args) {
    PyTypeObject *type;
    int mt;
    PyObject *seed;
    if (!PyArg_ParseTuple(args, "O!pO!", &PyType_Type, &type, &mt, &PyLong_Type, &seed))
        return NULL;
    if (!known.engine || !PyType_IsSubtype(type, known.engine))
        return PyErr_Format(PyExc_TypeError, "%R is not an engine class", type);
    Core *core = core_new(mt);
    if (!core)
        return NULL;
    if (!mt)
        xt_xoshiro_seed(&core->engine.xoshiro, PyLong_AsUnsignedLongLongMask(seed));
    PyObject *self = known.base_new(type, known.init_arguments, NULL);
    if (self && (PyMember_SetOne((char *)self, known.core, (PyObject *)core) < 0 ||
                 PyMember_SetOne((char *)self, known.seeding, seed) < 0 ||
                 !connect_to_numpy(self, &core->engine)))
        Py_CLEAR(self);
    Py_DECREF((PyObject *)core);
    return self;
}

PyMethodDef bit_generator_functions[] = {
    {"set_engine_class", set_engine_class, METH_VARARGS,
     "set_engine_class(engine, placeholder, /)\n--\n\nNames the base class of the engines."},
    {"new_engine", new_engine, METH_VARARGS,
     "new_engine(cls, mt, seed, /)\n--\n\n"
     "A xoshiro256** from the 64-bit seed, or an MT19937 in some valid state."},
    {0},
};
