/* NumPy as a host: the way into Generator's and RandomState's methods. */
#include "python/call/overrides.h"
#include "shortcuts.h"

#include "samplers/numpy/table.h"

xt_layouts xt_numpy_layouts;

XT_INLINE bool locate_by(const xt_class_layout *layout, Call *call) {
    xt_engine engine;
    PyObject *attributes = call->binding->calls ? attributes_of(call->self) : NULL;
    if (!expect(call, UNKNOWN_STATE, NO_PLACE, view_state(layout, call->self, &engine)) ||
        !expect(call, OVERRIDDEN, NO_PLACE,
                !attributes || !hides_any(attributes, call->binding->calls)))
        return false;
    PyObject *lock = *field_at(call->self, layout->lock);
    open_access(&call->access, engine, *field_at(call->self, layout->bit_generator), lock,
                busy_offset_of(lock));
    if (layout->spare)
        call->access.source.spare = (xt_spare *)field_at(call->self, layout->spare);
    if (layout->binomial_cache)
        call->access.source.binomial_cache =
            (xt_binomial_cache *)field_at(call->self, layout->binomial_cache);
    return true;
}

XT_INLINE bool is_free_by(const xt_class_layout *layout, PyObject *self, xt_engine *engine) {
    PyObject *lock = *field_at(self, layout->lock);
    return view_state(layout, self, engine) && is_free(lock, busy_offset_of(lock));
}

XT_INLINE bool in_generator(Call *call) { return locate_by(&xt_numpy_layouts.generator, call); }
XT_INLINE bool in_random_state(Call *call) {
    return locate_by(&xt_numpy_layouts.random_state, call);
}

XT_INLINE bool free_in_generator(PyObject *self, const Binding *binding, xt_engine *engine) {
    return is_free_by(&xt_numpy_layouts.generator, self, engine);
}

XT_INLINE bool free_in_random_state(PyObject *self, const Binding *binding, xt_engine *engine) {
    return !(binding->calls && attributes_of(self)) &&
           is_free_by(&xt_numpy_layouts.random_state, self, engine);
}

static PyObject *generator_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                 PyObject *keywords, Binding *binding) {
    return run_body(in_generator, self, args, count, keywords, binding);
}

static PyObject *random_state_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                    PyObject *keywords, Binding *binding) {
    return run_body(in_random_state, self, args, count, keywords, binding);
}

static PyObject *generator_uniform_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                         PyObject *keywords, Binding *binding) {
    return run_uniform(free_in_generator, generator_entry, self, args, count, keywords, binding);
}

static PyObject *random_state_uniform_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                            PyObject *keywords, Binding *binding) {
    return run_uniform(free_in_random_state, random_state_entry, self, args, count, keywords,
                       binding);
}

/* A shortcut opens no state, and leaves every subclass to NumPy. */
XT_INLINE bool is_numpys_own(Call *call) {
    open_access(&call->access, (xt_engine){0}, call->self, NULL, 0);
    return expect(call, FOREIGN_SELF, NO_PLACE,
                  Py_IS_TYPE(call->self, (PyTypeObject *)call->binding->owner));
}

static PyObject *shortcut_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                PyObject *keywords, Binding *binding) {
    return run_body(is_numpys_own, self, args, count, keywords, binding);
}

const Family seed_sequence_family = {"seed_sequence", .entry = shortcut_entry};
const Family twister_family = {"twister", .entry = shortcut_entry};
const Family generator_family = {"generator", generator_entry, generator_uniform_entry,
                                 xt_generator_distributions, draw_numpy_distribution};
const Family random_state_family = {"random_state", random_state_entry, random_state_uniform_entry,
                                    xt_random_state_distributions, draw_numpy_distribution};

const Host numpy_host = {
    .families = (const Family *const[]){&generator_family, &random_state_family,
                                        &trials_generator_family, &trials_vectors_family,
                                        &seed_sequence_family, &twister_family, NULL},
    .method_tables = (const Method *const[]){plain_methods, integer_methods, choice_methods,
                                             permutation_methods, multivariate_methods,
                                             multivariate_normal_methods, trials_vector_methods,
                                             seed_sequence_methods, twister_methods, NULL},
    .function_tables = (PyMethodDef *const[]){seeding_functions, covariance_functions, NULL},
    .start = intern_twister_names,
};
