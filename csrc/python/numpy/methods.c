/* The two families, and their methods that are a distribution's row or little more. */
#include "methods.h"
#include "broadcast.h"
#include "distributions/table.h"

static bool within_limits(const xt_column *parameters, size_t count, const void *context) {
    const xt_distribution *row = context;
    for (int i = 0; i < row->parameter_count; i++)
        if (!xt_all_within(&row->limits[i], parameters[i].at, parameters[i].stride ? count : 1))
            return false;
    return !row->agree || row->agree(parameters, count);
}

static PyObject *with_array_parameters(Call *call, xt_draw *draw, const Target *target) {
    const Binding *binding = call->binding;
    PyObject *given[XT_MOST_PARAMETERS];
    bool whole[XT_MOST_PARAMETERS];
    for (int i = 0; i < XT_MOST_PARAMETERS; i++) {
        given[i] = call->arg[binding->parameter_at[i]];
        whole[i] = draw->distribution->limits[i].whole;
        draw->parameters[i] = binding->defaults[i];
        if (!given[i] && binding->required[i])
            return PASS;
    }
    return deliver_broadcast(call, draw, target, given, whole, within_limits, draw->distribution);
}

static PyObject *distribution_body(Call *call) {
    xt_draw draw;
    Target target;
    if (!start_draw(call, false, &draw, &target) ||
        (target.type == NPY_INT64 && !counts_in_int64(call)))
        return PASS;
    return read_scalar_parameters(call, &draw) ? deliver(call, &draw, &target)
                                               : with_array_parameters(call, &draw, &target);
}

#ifndef Py_GIL_DISABLED
XT_INLINE bool free_generator(PyObject *self, const Binding *binding, xt_engine *engine) {
    PyObject *lock = view_by(&generator_layout, self, engine);
    return lock && is_free(lock);
}

XT_INLINE bool free_random_state(PyObject *self, const Binding *binding, xt_engine *engine) {
    PyObject *lock = view_by(&random_state_layout, self, engine);
    return lock && is_free(lock);
}
#endif

ENTRY(generator_distribution, in_generator, distribution_body)
ENTRY(random_state_distribution, in_random_state, distribution_body)
UNIFORM_ENTRY(generator_uniform, free_generator, in_generator, generator_distribution)
UNIFORM_ENTRY(random_state_uniform, free_random_state, in_random_state, random_state_distribution)

static PyObject *bytes_body(Call *call) {
    int64_t length;
    /* The host has the error for a length that no memory holds. */
    if (!read_integer(call->arg[0], &length) || length <= 0 || length > INT64_C(1) << 48)
        return PASS;
    return deliver_bytes(call, (Py_ssize_t)length);
}

NUMPY_METHOD(generator, bytes, bytes_body, .signature = {{"length", XT_REQUIRED}},
             .examples = "9; 3000", .hooks = CALLS(integers));
NUMPY_METHOD(random_state, bytes, bytes_body, .signature = {{"length", XT_REQUIRED}},
             .examples = "9; 3000", .hooks = CALLS(randint));

static PyObject *with_size(Call *call, const xt_distribution *row, PyObject *size) {
    xt_draw draw;
    xt_start_draw(&draw, row, 0);
    return deliver(call, &draw, &(Target){.type = NPY_DOUBLE, .size = size});
}

/* Each argument is the length of an axis. */
static PyObject *with_lengths(Call *call, const xt_distribution *row) {
    PyObject **lengths = call->arg;
    if (!lengths[0] || (!lengths[1] && PyLong_CheckExact(lengths[0])))
        return with_size(call, row, lengths[0]);
    Py_ssize_t axes = 1;
    while (lengths[axes])
        axes++;
    PyObject *size = PyTuple_New(axes);
    for (Py_ssize_t axis = 0; size && axis < axes; axis++)
        PyTuple_SET_ITEM(size, axis, Py_NewRef(lengths[axis]));
    PyObject *result = size ? with_size(call, row, size) : NULL;
    Py_XDECREF(size);
    return result;
}

static PyObject *random_body(Call *call) {
    return absent(call->arg[0]) ? single_uniform(call)
                                : with_size(call, &xt_random_state_random, call->arg[0]);
}

static PyObject *rand_body(Call *call) {
    return call->arg[0] ? with_lengths(call, &xt_random_state_random) : single_uniform(call);
}

static PyObject *randn_body(Call *call) {
    return with_lengths(call, &xt_random_state_standard_normal);
}

NUMPY_METHOD(random_state, random, random_body, .signature = {XT_SIZE}, .examples = "; 700",
             .hooks = CALLS(random_sample));
NUMPY_METHOD(random_state, rand, rand_body, .signature = {{"args", .passing = XT_ANY_NUMBER}},
             .examples = "; 7, 100", .hooks = CALLS(random_sample));
NUMPY_METHOD(random_state, randn, randn_body, .signature = {{"args", .passing = XT_ANY_NUMBER}},
             .examples = "; 7, 101; 3", .hooks = CALLS(standard_normal));

/* NumPy's seed also forgets the seed sequence, so its own is needed until that is gone. */
static bool is_legacy_seeded_twister(const Call *call) {
    PyObject *bit_generator = call->access.owner;
    if (strcmp(Py_TYPE(bit_generator)->tp_name, "numpy.random._mt19937.MT19937") != 0)
        return false;
    PyObject *sequence = PyObject_GetAttrString(bit_generator, "_seed_seq");
    Py_XDECREF(sequence);
    PyErr_Clear();
    return sequence == Py_None;
}

static PyObject *seed_body(Call *call) {
    int64_t seed;
    xt_source *source = &call->access.source;
    if (!read_integer(call->arg[0], &seed) || seed < 0 || seed > UINT32_MAX ||
        source->engine.kind != XT_MT19937 || !is_legacy_seeded_twister(call))
        return PASS;
    if (!enter(&call->access))
        return NULL;
    xt_mt_seed_2002(source->engine.words, (uint32_t)seed);
    source->spare->waiting = 0, source->spare->value = 0;
    leave(&call->access);
    Py_RETURN_NONE;
}

NUMPY_METHOD(random_state, seed, seed_body, .signature = {{"seed", XT_NONE}},
             .examples = "2**32 - 1");

#define GENERATORS(name) &xt_generator_##name,
#define RANDOM_STATES(name) &xt_random_state_##name,

const Family generator_family = {
    "generator",
    (const Method *const[]){&generator_integers, &generator_bytes, &generator_choice,
                            &generator_shuffle, &generator_permutation, &generator_permuted,
                            &generator_dirichlet, &generator_multinomial,
                            &generator_multivariate_hypergeometric, NULL},
    (const xt_distribution *const[]){XT_NUMPY_DISTRIBUTIONS(GENERATORS) NULL},
    generator_distribution,
    generator_uniform,
};

const Family random_state_family = {
    "random_state",
    (const Method *const[]){&random_state_random, &random_state_rand, &random_state_randn,
                            &random_state_randint, &random_state_tomaxint, &random_state_bytes,
                            &random_state_choice, &random_state_shuffle, &random_state_permutation,
                            &random_state_dirichlet, &random_state_multinomial, &random_state_seed,
                            NULL},
    (const xt_distribution *const[]){XT_NUMPY_DISTRIBUTIONS(RANDOM_STATES) NULL},
    random_state_distribution,
    random_state_uniform,
};
