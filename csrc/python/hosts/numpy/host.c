/* NumPy as a host: the way into Generator's and RandomState's methods. */
#include "python/call/overrides.h"
#include "shortcuts.h"

#include "samplers/numpy/table.h"

XT_INLINE bool locate_by(const ClassLayout *layout, Call *call) {
    xt_engine engine;
    const LockKind *lock_kind = view_state(layout, call->self, &engine);
    PyObject *attributes = call->binding->calls ? attributes_of(call->self) : NULL;
    if (!expect(call, UNKNOWN_STATE, NO_PLACE, lock_kind) ||
        !expect(call, OVERRIDDEN, NO_PLACE,
                !attributes || !hides_any(attributes, call->binding->calls)))
        return false;
    open_access(&call->access, engine, *field_at(call->self, layout->bit_generator),
                *field_at(call->self, layout->lock), lock_kind);
    if (layout->spare)
        call->access.source.spare = (xt_spare *)field_at(call->self, layout->spare);
    if (layout->binomial_cache)
        call->access.source.binomial_cache =
            (xt_binomial_cache *)field_at(call->self, layout->binomial_cache);
    return true;
}

XT_INLINE bool is_free_by(const ClassLayout *layout, PyObject *self, xt_engine *engine) {
    const LockKind *lock_kind = view_state(layout, self, engine);
    return lock_kind && is_free(*field_at(self, layout->lock), lock_kind);
}

XT_INLINE bool in_generator(Call *call) { return locate_by(&generator_layout, call); }
XT_INLINE bool in_random_state(Call *call) { return locate_by(&random_state_layout, call); }

XT_INLINE bool free_in_generator(PyObject *self, const Binding *binding, xt_engine *engine) {
    return is_free_by(&generator_layout, self, engine);
}

XT_INLINE bool free_in_random_state(PyObject *self, const Binding *binding, xt_engine *engine) {
    return !(binding->calls && attributes_of(self)) &&
           is_free_by(&random_state_layout, self, engine);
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

const Family generator_family = {"generator", generator_entry, generator_uniform_entry,
                                 xt_generator_distributions, draw_numpy_distribution};
const Family random_state_family = {"random_state", random_state_entry, random_state_uniform_entry,
                                    xt_random_state_distributions, draw_numpy_distribution};

const Host numpy_host = {
    .families = (const Family *const[]){&generator_family, &random_state_family,
                                        &trials_generator_family, NULL},
    .method_tables = (const Method *const[]){plain_methods, integer_methods, choice_methods,
                                             permutation_methods, multivariate_methods,
                                             multivariate_normal_methods, seeding_methods, NULL},
    .function_tables = (PyMethodDef *const[]){layout_functions, seeding_functions,
                                              shortcut_functions, seed_sequence_functions,
                                              twister_functions, covariance_functions, NULL},
    .start = prepare_shortcuts,
};
