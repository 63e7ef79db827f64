#include "broadcast.h"

/* Widens `shape` to take in the array's. */
static bool broadcast_with(Shape *shape, PyArrayObject *array) {
    const int axes = PyArray_NDIM(array), more = axes - shape->axes;
    if (more > 0) {
        memmove(shape->lengths + more, shape->lengths, (size_t)shape->axes * sizeof(npy_intp));
        for (int axis = 0; axis < more; axis++)
            shape->lengths[axis] = 1;
        shape->axes = axes;
    }
    npy_intp *lengths = shape->lengths + (shape->axes - axes);
    for (int axis = 0; axis < axes; axis++) {
        if (lengths[axis] == 1)
            lengths[axis] = PyArray_DIM(array, axis);
        if (PyArray_DIM(array, axis) != 1 && PyArray_DIM(array, axis) != lengths[axis])
            return false;
    }
    return true;
}

/* The array as it is seen from an output of this shape, which may be walked in Fortran order. */
static bool spread(PyArrayObject *array, const npy_intp *lengths, int axes, bool backwards,
                   xt_parameter_array *spread) {
    const int missing = axes - PyArray_NDIM(array);
    spread->data = PyArray_DATA(array);
    spread->layout.axes = 0;
    for (int i = 0; missing >= 0 && i < axes; i++) {
        const int axis = backwards ? axes - 1 - i : i, own = axis - missing;
        const bool repeats = own < 0 || PyArray_DIM(array, own) == 1;
        if ((!repeats && PyArray_DIM(array, own) != lengths[axis]) ||
            !xt_add_axis(&spread->layout, (size_t)lengths[axis],
                         repeats ? 0 : PyArray_STRIDE(array, own)))
            return false;
    }
    if (spread->layout.axes == 1 && spread->layout.strides[0] == 0)
        spread->layout.axes = 0;
    return missing >= 0;
}

typedef struct {
    const uint8_t *places;
    PyArrayObject *arrays[XT_MOST_PARAMETERS]; /* NULL for a single number */
    xt_number numbers[XT_MOST_PARAMETERS];     /* for an array, a copy of its first */
    xt_parameter_array spread[XT_MOST_PARAMETERS];
    Shape shape; /* of them all */
    int64_t workers;
} Parameters;

static bool spread_all(Parameters *all, const npy_intp *lengths, int axes, bool backwards) {
    for (int i = 0; i < XT_MOST_PARAMETERS; i++) {
        all->spread[i].layout.axes = 0;
        if (all->arrays[i] && !spread(all->arrays[i], lengths, axes, backwards, &all->spread[i]))
            return false;
        if (all->spread[i].layout.axes == 0)
            all->spread[i].data = (const char *)&all->numbers[i];
    }
    return true;
}

static bool read_parameters(Call *call, Parameters *all, const bool *whole) {
    all->shape.axes = 0;
    for (int i = 0; i < XT_MOST_PARAMETERS; i++) {
        PyObject *given = call->arg[all->places[i]];
        if (!given || read_parameter(given, whole[i], &all->numbers[i]))
            continue;
        if (!(all->arrays[i] = array_of(call, all->places[i], whole[i] ? NPY_INT64 : NPY_DOUBLE)) ||
            !expect(call, UNUSUAL_SHAPES, NO_PLACE, broadcast_with(&all->shape, all->arrays[i])))
            return false;
        if (PyArray_SIZE(all->arrays[i]))
            all->numbers[i] = *(const xt_number *)PyArray_DATA(all->arrays[i]);
    }
    return all->shape.axes > 0;
}

#define CHECK_PARTS 16
#define CHECKED_AT_A_TIME (1 << 23) /* between chances for Ctrl-C */

typedef struct {
    const Binding *binding;
    const xt_parameter_array *spread;
    Validator *valid;
    const void *context;
    size_t first, end, part_length;
    Why found[CHECK_PARTS];
} Check;

static XT_NOINLINE void check_part(void *context, size_t part) {
    Check *check = context;
    const size_t start = check->first + part * check->part_length;
    const size_t end = xt_min(start + check->part_length, check->end);
    Why why = {NO_REASON, NO_PLACE};
    for (size_t first = start; !why.reason && first < end; first += XT_CHUNK) {
        xt_number room[XT_MOST_PARAMETERS][XT_CHUNK];
        xt_column columns[XT_MOST_PARAMETERS];
        const size_t count = xt_min(end - first, XT_CHUNK);
        xt_columns_of(check->spread, first, count, columns, room);
        why = check->valid(check->binding, columns, count, check->context);
    }
    check->found[part] = why;
}

static XT_NOINLINE bool all_valid(Call *call, Parameters *all, npy_intp room_for, Validator *valid,
                                  const void *context) {
    const double nanoseconds_each = 0.4;
    const npy_intp total = PyArray_OverflowMultiplyList(all->shape.lengths, all->shape.axes);
    xt_workers most;
    /* Choosing may run Python code, so it comes before we look at the arrays. */
    if (!choose_workers(all->workers, nanoseconds_each * (double)total, &most) ||
        !expect(call, UNUSUAL_SHAPES, NO_PLACE,
                total > 0 && total <= room_for &&
                    spread_all(all, all->shape.lengths, all->shape.axes, false)))
        return false;
    Check check;
    check.binding = call->binding;
    check.spread = all->spread;
    check.valid = valid;
    check.context = context;
    for (check.first = 0; check.first < (size_t)total; check.first = check.end) {
        const size_t count = xt_min((size_t)total - check.first, CHECKED_AT_A_TIME);
        const size_t parts = most.count > 1 ? CHECK_PARTS : 1;
        check.end = check.first + count;
        check.part_length = (count + parts - 1) / parts;
        if (check.first && PyErr_CheckSignals() < 0)
            return false;
        if (parts == 1)
            check_part(&check, 0);
        else
            xt_share_parts(check_part, &check, parts,
                           xt_workers_for(most, nanoseconds_each * (double)count));
        for (size_t part = 0; part < parts; part++)
            if (!expect(call, check.found[part].reason, check.found[part].place,
                        !check.found[part].reason))
                return false;
    }
    /* The draw keeps these copies, which differ from the arrays if another thread has changed
     * those. */
    const xt_number *first = all->numbers;
    const Why why = valid(call->binding, XT_SCALAR_COLUMNS(first), 1, context);
    return expect(call, why.reason, why.place, !why.reason);
}

static bool may_overlap(PyArrayObject *array, PyArrayObject *contiguous) {
    const char *low = PyArray_DATA(array), *high = low + PyArray_ITEMSIZE(array),
               *start = PyArray_DATA(contiguous);
    for (int axis = 0; axis < PyArray_NDIM(array); axis++) {
        npy_intp reach = (PyArray_DIM(array, axis) - 1) * PyArray_STRIDE(array, axis);
        if (reach < 0)
            low += reach;
        else
            high += reach;
    }
    return low < start + PyArray_NBYTES(contiguous) && start < high;
}

/* NumPy reads each parameter just before it writes the value, so it may read what it wrote. That
 * cannot happen if the parameter is `out` itself, item for item. */
static bool numpy_may_read_its_output(PyObject *given, PyArrayObject *out) {
    PyArrayObject *array = (PyArrayObject *)given;
    if (!PyArray_Check(given))
        return !PyList_CheckExact(given) && !PyTuple_CheckExact(given);
    return may_overlap(array, out) &&
           !(PyArray_DATA(array) == PyArray_DATA(out) && PyArray_SAMESHAPE(array, out) &&
             PyArray_CompareLists(PyArray_STRIDES(array), PyArray_STRIDES(out), PyArray_NDIM(out)));
}

static PyObject *fill(Call *call, xt_draw *draw, Parameters *all, PyArrayObject *out) {
    const int out_place = call->binding->place_of[XT_ROLE_OUT];
    const bool is_numpys_out =
        out_place < call->binding->first_addition && !absent(call->arg[out_place]);
    for (int i = 0; i < XT_MOST_PARAMETERS; i++) {
        if (!all->arrays[i])
            continue;
        if (is_numpys_out && numpy_may_read_its_output(call->arg[all->places[i]], out))
            return decline(call, OVERLAP, out_place);
        if (may_overlap(all->arrays[i], out))
            Py_SETREF(all->arrays[i],
                      (PyArrayObject *)PyArray_NewCopy(all->arrays[i], NPY_KEEPORDER));
        if (!all->arrays[i])
            return NULL;
    }
    if (PyArray_NDIM(out) > MOST_ITERATED_AXES ||
        !spread_all(all, PyArray_DIMS(out), PyArray_NDIM(out), !PyArray_IS_C_CONTIGUOUS(out)))
        return decline(call, UNUSUAL_SHAPES, NO_PLACE);
    const size_t count = (size_t)PyArray_SIZE(out);
    memcpy(draw->parameters, all->numbers, sizeof all->numbers);
    xt_prepare_broadcast(draw, all->spread, count);
    return run_broadcast(call, draw, all->spread, PyArray_DATA(out), count, all->workers)
               ? Py_NewRef(out)
               : NULL;
}

PyObject *deliver_broadcast(Call *call, xt_draw *draw, const Target *target,
                            const ParameterRules *rules) {
    Parameters all;
    all.places = rules->places;
    memset(all.arrays, 0, sizeof all.arrays);
    memcpy(all.numbers, draw->parameters, sizeof all.numbers);
    PyObject *result = PASS;
    if (read_workers_of(call, &all.workers) && read_parameters(call, &all, rules->whole)) {
        /* Allocating first refuses an absurd shape before every parameter in it is checked. */
        PyArrayObject *out = target_array(call, target, -1, &all.shape);
        if (!expect(call, TOO_LARGE, NO_PLACE, out)) {
            clear_conversion_error(); /* NumPy may have another error to raise first */
        } else if ((PyObject *)out != PASS) {
            if (all_valid(call, &all, PyArray_SIZE(out), rules->valid, rules->context))
                result = fill(call, draw, &all, out);
            Py_DECREF(out);
        }
    }
    for (int i = 0; i < XT_MOST_PARAMETERS; i++)
        Py_XDECREF(all.arrays[i]);
    return result;
}
