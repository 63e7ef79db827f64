/* From a call's arguments to the fill driver, and back to a number or an array. Each function
 * returns PASS for arguments that it does not handle. */
#ifndef XT_DELIVER_H
#define XT_DELIVER_H
#include "arguments.h"
#include "fill/fill.h"

/* NumPy fills a Fortran-ordered `out` in memory order. */
#define EITHER_ORDER (NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_F_CONTIGUOUS)

/* Where the values go: `out` if that is given, else a new array if `size` is, else one number. */
typedef struct {
    int type;
    PyObject *size, *out;
    int orders; /* the contiguity flags, of which `out` needs one */
} Target;

/* The argument that has this role, wherever the signature has it, or NULL. */
XT_INLINE PyObject *given_as(const Call *call, xt_role role) {
    return call->arg[call->binding->place_of[role]];
}

XT_INLINE bool expect_role(Call *call, xt_role role, bool is_plain) {
    return expect_argument(call, call->binding->place_of[role], is_plain);
}

XT_INLINE Target target_of(const Call *call, int type, int orders) {
    PyObject *size = given_as(call, XT_ROLE_SIZE), *out = given_as(call, XT_ROLE_OUT);
    return (Target){type, absent(size) ? NULL : size, absent(out) ? NULL : out, orders};
}

XT_INLINE bool read_workers_of(Call *call, int64_t *workers) {
    PyObject *given = given_as(call, XT_ROLE_WORKERS);
    *workers = DEFAULT_WORKERS;
    return !given || expect_role(call, XT_ROLE_WORKERS, read_workers(given, workers));
}

/* A new reference to the target's array. With `rows` of at least 0, that is its first axis. Without
 * a size or an `out`, it has the shape `unsized`. */
PyArrayObject *target_array(Call *call, const Target *target, npy_intp rows, const Shape *unsized);

/* Each runs a prepared draw, and frees its table. False means that an exception is set. */
bool run_broadcast(Call *call, xt_draw *draw, const xt_parameter_array *parameters, void *out,
                   size_t count, int64_t workers);
bool run_draw(Call *call, xt_draw *draw, void *out, size_t count, int64_t workers);

/* For the rest, the draw must have its parameters, and is prepared here. They are inlined, since a
 * single value is little more than they are. */
PyObject *deliver_array(Call *call, xt_draw *draw, const Target *target);

XT_INLINE PyObject *deliver_number(Call *call, xt_draw *draw) {
    union {
        double parts[2];
        float singles[2];
        uint32_t half;
        xt_number number;
    } value;
    draw->distribution->prepare(draw, 1);
    /* Nearly always, one step makes the value. If not, run_draw does. It also frees a table. */
    if (!begin_short_draw(&call->access))
        return NULL;
    size_t made = xt_finished_step(&call->access.source, draw, &value, 1);
    end_short_draw(&call->access);
    if (call->access.source.stopped ||
        ((!made || draw->table) && !run_draw(call, draw, &value, 1 - made, 1)))
        return NULL;
    switch (draw->distribution->type) {
    case XT_FLOAT64:
        return PyFloat_FromDouble(value.number.real);
    case XT_FLOAT32:
        return PyFloat_FromDouble(value.singles[0]);
    case XT_COMPLEX128:
        return PyComplex_FromDoubles(value.parts[0], value.parts[1]);
    case XT_COMPLEX64:
        return PyComplex_FromDoubles(value.singles[0], value.singles[1]);
    case XT_INT64:
        return PyLong_FromLongLong(value.number.whole);
    default:
        return PyLong_FromUnsignedLongLong(draw->value_size == 8 ? value.number.bits : value.half);
    }
}

XT_INLINE PyObject *deliver(Call *call, xt_draw *draw, const Target *target) {
    int64_t unused;
    if (target->size || target->out)
        return deliver_array(call, draw, target);
    return read_workers_of(call, &unused) ? deliver_number(call, draw) : PASS;
}

XT_INLINE PyObject *new_int64(int64_t value) {
    PyObject *scalar = PyArrayScalar_New(Int64);
    if (scalar)
        PyArrayScalar_ASSIGN(scalar, Int64, value);
    return scalar;
}

PyObject *deliver_bytes(Call *call, Py_ssize_t length);

/* Of a call of one of NumPy's methods. Only a RandomState keeps a spare normal. */
XT_INLINE xt_dialect dialect_of(const Call *call) {
    const xt_dialect of_build =
        xt_with_fusing(xt_of_variant(call->binding->variant), xt_numpy.fuses);
    return xt_with_legacy(of_build, call->access.source.spare);
}

/* Picks the row for the call's dtype and method, and starts its draw. Returns false to pass on. */
XT_INLINE bool start_draw(Call *call, bool is_engine, xt_draw *draw, Target *target) {
    static const int TYPES[] = {NPY_DOUBLE, NPY_FLOAT,  NPY_CDOUBLE, NPY_CFLOAT,
                                NPY_INT64,  NPY_UINT64, NPY_UINT32};
    const Binding *binding = call->binding;
    const xt_distribution *row = binding->method.distribution;
    PyObject *dtype = given_as(call, XT_ROLE_DTYPE), *method = given_as(call, XT_ROLE_METHOD);
    /* NumPy refuses a Fortran-ordered `out` where the sampler itself has parameters. */
    *target = target_of(call, 0, is_engine || row->sampled ? NPY_ARRAY_C_CONTIGUOUS : EITHER_ORDER);
    if (method && !is_text(method, "zig")) {
        if (!is_text(method, "inv") || !row->inverse)
            return expect_role(call, XT_ROLE_METHOD, false);
        row = row->inverse;
    }
    const int wide = row->type == XT_COMPLEX128 ? NPY_CDOUBLE : NPY_DOUBLE;
    int precision = wide;
    if (dtype && !(is_engine && dtype == Py_None))
        precision = read_dtype(dtype, wide);
    else if (is_engine && row->float32 && target->out && PyArray_Check(target->out))
        precision = PyArray_TYPE((PyArrayObject *)target->out);
    if (precision != wide) {
        row = row->float32;
        if (!row || precision != TYPES[row->type])
            return expect_role(call, dtype ? XT_ROLE_DTYPE : XT_ROLE_OUT, false);
    }
    xt_start_draw(draw, row, is_engine ? XT_NO_DIALECT : dialect_of(call));
    target->type = TYPES[row->type];
    return true;
}

/* Says why `count` sets of parameters are not all valid, or gives NO_REASON. Any thread may call
 * it. */
typedef Why Validator(const Binding *binding, const xt_column *parameters, size_t count,
                      const void *context);

/* Its context is a distribution's row. */
Validator within_limits;

/* Where the parameters of a call that may have arrays stand, and how they are checked. Without an
 * argument, the draw has a parameter's value already. */
typedef struct {
    const uint8_t *places;
    bool whole[XT_MOST_PARAMETERS];
    Validator *valid;
    const void *context;
} ParameterRules;

/* For the draw's own row. It gives the draw the defaults, and returns false to pass on. */
bool find_parameter_rules(Call *call, xt_draw *draw, ParameterRules *rules);

/* Reads parameters that are all single numbers within their limits. */
XT_INLINE bool read_scalar_parameters(Call *call, xt_draw *draw) {
    const Binding *binding = call->binding;
    const xt_distribution *row = draw->distribution;
    xt_number *given = draw->parameters;
    XT_UNROLL
    for (int i = 0; i < XT_MOST_PARAMETERS; i++) {
        if (i == row->parameter_count)
            break;
        PyObject *arg = call->arg[binding->parameter_at[i]];
        const xt_limit *limit = &row->limits[i];
        xt_number number = binding->defaults[i];
        if (arg && PyFloat_CheckExact(arg) && !limit->whole)
            number.real = PyFloat_AS_DOUBLE(arg);
        else if (!(arg ? read_parameter(arg, limit->whole, &number) : !binding->required[i]))
            return expect_argument(call, binding->parameter_at[i], false);
        if (!expect_argument(call, binding->parameter_at[i], xt_within(limit, number)))
            return false;
        given[i] = number;
    }
    return !row->agree ||
           expect(call, UNUSUAL_COMBINATION, NO_PLACE, row->agree(XT_SCALAR_COLUMNS(given), 1));
}

#endif
