/* CPython's random as a host: the way into the methods of Random. */
#include "python/call/overrides.h"
#include "spare.h"

PyTypeObject *cpython_random_class, *deque_class;
PyObject *math_module, *gauss_next_name;
Py_ssize_t gauss_next_offset;

static Py_ssize_t holder_offset, engine_offset;

/* Our Random has a slot that may name an engine's State, or a random.Random to draw from. */
XT_INLINE PyObject *holder_of_state(PyObject *self, const Binding *binding) {
    PyObject *other = binding->slot ? *field_at(self, binding->slot) : NULL;
    return other ? other : self;
}

XT_INLINE bool is_random_object(PyObject *holder, PyObject *self) {
    return holder == self || Py_IS_TYPE(holder, cpython_random_class);
}

XT_INLINE xt_engine view_inside(PyObject *object) {
    RandomObject *random = (RandomObject *)object;
    return (xt_engine){XT_MT19937, random->block, &random->pos};
}

XT_INLINE bool locate(Call *call) {
    PyObject *self = call->self, *holder = holder_of_state(self, call->binding);
    PyObject *attributes = call->binding->calls ? attributes_of(self) : NULL;
    if (attributes && !holds_only_spare(self, (PyDictObject *)attributes) &&
        !expect(call, OVERRIDDEN, NO_PLACE, !hides_any(attributes, call->binding->calls)))
        return false;
    if (is_random_object(holder, self))
        open_access(&call->access, view_inside(holder), holder, NULL, NULL);
    else if (expect(call, UNKNOWN_STATE, NO_PLACE, Py_IS_TYPE(holder, &state_type)))
        open_state(&call->access, (State *)holder);
    else
        return false;
    return true;
}

XT_INLINE bool find_free_engine(PyObject *self, const Binding *binding, xt_engine *engine) {
    PyObject *holder = holder_of_state(self, binding);
    if (is_random_object(holder, self))
        return *engine = view_inside(holder), true;
    State *state = (State *)holder;
    return Py_IS_TYPE(holder, &state_type) && !state->lock->owner &&
           (*engine = state->engine, true);
}

static PyObject *stdlib_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                              PyObject *keywords, Binding *binding) {
    return run_body(locate, self, args, count, keywords, binding);
}

static PyObject *stdlib_uniform_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                      PyObject *keywords, Binding *binding) {
    return run_uniform(find_free_engine, stdlib_entry, self, args, count, keywords, binding);
}

const Family stdlib_family = {"stdlib", stdlib_entry, .uniform_entry = stdlib_uniform_entry};

static PyObject *set_random_class(PyObject *module, PyObject *args) {
    PyObject *cpythons, *math, *deque;
    if (!PyArg_ParseTuple(args, "O!OO!", &PyType_Type, &cpythons, &math, &PyType_Type, &deque) ||
        !(gauss_next_name = PyUnicode_InternFromString("gauss_next")))
        return NULL;
    cpython_random_class = (PyTypeObject *)Py_NewRef(cpythons), math_module = Py_NewRef(math);
    deque_class = (PyTypeObject *)Py_NewRef(deque);
    Py_RETURN_NONE;
}

static PyObject *set_our_random_class(PyObject *module, PyObject *args) {
    PyTypeObject *ours;
    if (!PyArg_ParseTuple(args, "O!", &PyType_Type, &ours) ||
        !(gauss_next_offset = slot_offset(ours, "gauss_next")) ||
        !(holder_offset = slot_offset(ours, "_xotwist_holder")) ||
        !(engine_offset = slot_offset(ours, "_xotwist_engine")))
        return NULL;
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

static PyMethodDef functions[] = {
    {"set_random_class", set_random_class, METH_VARARGS,
     "set_random_class(cls, math, deque, /)\n--\n\n"},
    {"set_our_random_class", set_our_random_class, METH_VARARGS,
     "set_our_random_class(cls, /)\n--\n\n"},
    {"move_state", move_state, METH_VARARGS,
     "move_state(generator, state, engine, /)\n--\n\n"
     "Moves the state of one of our Randoms into an MT19937's, unless it has moved already."},
    {0},
};

const Host stdlib_host = {
    .families = (const Family *const[]){&stdlib_family, NULL},
    .method_tables = (const Method *const[]){stdlib_number_methods, stdlib_distribution_methods,
                                             stdlib_sequence_methods, NULL},
    .function_tables = (PyMethodDef *const[]){functions, NULL},
};
