/* CPython's random as a host: the way into the methods of Random. */
#include "python/call/overrides.h"
#include "spare.h"

xt_random_classes xt_random_layout;
PyObject *gauss_next_name;

/* Our Random has a slot that may name an engine's State, or a random.Random to draw from. */
XT_INLINE PyObject *holder_of_state(PyObject *self, const Binding *binding) {
    PyObject *other = binding->slot ? *field_at(self, binding->slot) : NULL;
    return other ? other : self;
}

XT_INLINE bool is_random_object(PyObject *holder, PyObject *self, const Binding *binding) {
    return holder == self || Py_IS_TYPE(holder, ((PyTypeObject *)binding->owner)->tp_base);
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
    if (is_random_object(holder, self, call->binding))
        open_access(&call->access, view_inside(holder), holder, NULL, 0);
    else if (expect(call, UNKNOWN_STATE, NO_PLACE, Py_IS_TYPE(holder, &state_type)))
        open_state(&call->access, (State *)holder);
    else
        return false;
    return true;
}

XT_INLINE bool find_free_engine(PyObject *self, const Binding *binding, xt_engine *engine) {
    PyObject *holder = holder_of_state(self, binding);
    if (!is_random_object(holder, self, binding))
        return Py_IS_TYPE(holder, &state_type) && view_if_free((State *)holder, engine);
    *engine = view_inside(holder);
    return true;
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

static bool intern_gauss_next(PyObject *module) {
    return (gauss_next_name = PyUnicode_InternFromString("gauss_next"));
}

/* The move is one step, so that no thread draws the same word from both places. The old place is
 * reseeded, in case something still draws from it. */
static PyObject *move_state(PyObject *module, PyObject *args) {
    PyObject *self, *state, *engine;
    Py_ssize_t holder_at, engine_at;
    if (!PyArg_ParseTuple(args, "OO!O", &self, &state_type, &state, &engine) ||
        !(holder_at = slot_offset(Py_TYPE(self), "_xotwist_holder")) ||
        !(engine_at = slot_offset(Py_TYPE(self), "_xotwist_engine")))
        return NULL;
    RandomObject *random = (RandomObject *)self;
    xt_mt *moved = (xt_mt *)((State *)state)->memory, other;
    Py_BEGIN_CRITICAL_SECTION(self);
    if (!*field_at(self, holder_at)) {
        memcpy(moved->block, random->block, sizeof moved->block);
        moved->pos = random->pos;
        xt_mt_seed_by_array(&other, moved->block, XT_MT_WORDS);
        memcpy(random->block, other.block, sizeof other.block);
        Py_XSETREF(*field_at(self, engine_at), Py_NewRef(engine));
        *field_at(self, holder_at) = Py_NewRef(state);
    }
    Py_END_CRITICAL_SECTION();
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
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
    .start = intern_gauss_next,
};
