/* choice, in all its forms. */
#include "choice.h"

#include "samplers/numpy/choice.h"

/* It takes only numbers so small that none of the range's arithmetic overflows. */
static bool read_part_of_range(PyObject *range, const char *name, int64_t *value) {
    PyObject *part = PyObject_GetAttrString(range, name);
    const bool fits =
        read_int(part, value) && *value > -(INT64_C(1) << 61) && *value < INT64_C(1) << 61;
    Py_XDECREF(part);
    return fits;
}

/* NumPy makes an array of the whole range, so a very long one is left to it and its MemoryError. */
static bool read_range(Call *call, Choice *choice) {
    PyObject *range = call->arg[A];
    int64_t stop, axis = 0;
    return expect_argument(call, A,
                           read_part_of_range(range, "start", &choice->start) &&
                               read_part_of_range(range, "stop", &stop) &&
                               read_part_of_range(range, "step", &choice->step)) &&
           expect(call, TOO_LARGE, A,
                  (choice->population = PyObject_Size(range)) <= MOST_INDICES) &&
           expect_argument(call, AXIS,
                           (!call->arg[AXIS] || read_integer(call->arg[AXIS], &axis)) && axis == 0);
}

static bool read_population(Call *call, Choice *choice) {
    xt_number number;
    if (call->arg[A] && PyRange_Check(call->arg[A])) {
        if (!read_range(call, choice))
            return false;
    } else if (read_parameter(call->arg[A], true, &number)) {
        choice->population = number.whole;
    } else {
        PyArrayObject *items = choice->items = array_of(call, A, NPY_NOTYPE);
        if (!items ||
            !expect_argument(
                call, A, is_legacy(call) ? PyArray_NDIM(items) == 1 : PyArray_NDIM(items) > 0) ||
            !expect_argument(call, AXIS, read_axis(call->arg[AXIS], items, &choice->axis)))
            return false;
        choice->population = PyArray_DIM(items, choice->axis);
    }
    return expect_argument(call, A, choice->population > 0) &&
           expect(call, TOO_LARGE, A, !counts_in_int32(call) || choice->population <= INT32_MAX);
}

bool underflow_is_ignored(void) {
    PyObject *numpy = PyImport_ImportModule("numpy");
    PyObject *settings = numpy ? PyObject_CallMethod(numpy, "geterr", NULL) : NULL;
    PyObject *setting = settings ? PyMapping_GetItemString(settings, "under") : NULL;
    const bool is_ignored = setting && is_text(setting, "ignore");
    Py_XDECREF(numpy);
    Py_XDECREF(settings);
    Py_XDECREF(setting);
    return is_ignored;
}

bool start_choice(Call *call, Choice *choice) {
    choice->items = choice->p = NULL;
    choice->sums = NULL;
    choice->has_p_for_each = false;
    choice->start = choice->step = 0;
    return expect_argument(call, REPLACE, read_flag(call->arg[REPLACE], true, &choice->replace)) &&
           expect_argument(call, SHUFFLE, read_flag(call->arg[SHUFFLE], true, &choice->shuffle)) &&
           read_population(call, choice);
}

void end_choice(Choice *choice) {
    Py_XDECREF(choice->items);
    Py_XDECREF(choice->p);
    if (choice->sums != choice->few_sums)
        PyMem_Free(choice->sums);
}

/* Whether any is above 0 and below 2 DBL_MIN. */
bool has_tiny_weight(const double *weights, size_t count) {
    const xt_number *p = (const xt_number *)weights, smallest_safe = {2 * DBL_MIN};
    uint64_t tiny = 0; /* in the top bit, since comparing by subtraction is vectorised */
    XT_VECTOR_LOOP
    for (size_t i = 0; i < count; i++)
        tiny |= (p[i].bits - smallest_safe.bits) & (0 - p[i].bits) & ~p[i].bits;
    return tiny >> 63;
}

/* NumPy divides the running sums by the last, in a ufunc. The smallest sum is the first p above 0,
 * and without replacement any p may become that. */
static bool may_report_underflow(const Choice *choice) {
    const double *p = choice->weights;
    size_t first = 0, end = (size_t)choice->population;
    while (first + 1 < end && p[first] == 0)
        first++;
    return has_tiny_weight(p + first, choice->replace ? 1 : end - first) && !underflow_is_ignored();
}

/* NumPy checks that the probabilities add up to 1 with a compensated sum. Ours is a plain sum, so a
 * total that is close to the tolerance is left to NumPy. */
double tolerance_of_sum(const Call *call, const Choice *choice) {
    PyObject *given = call->arg[P];
    const bool is_float32 =
        PyArray_Check(given) && PyArray_TYPE((PyArrayObject *)given) == NPY_FLOAT;
    const double tolerance = is_float32 ? 3.45e-4 : 1.49e-8; /* just under the root of epsilon */
    return tolerance - (double)choice->population * DBL_EPSILON;
}

bool make_room_for_sums(Call *call, Choice *choice) {
    const size_t room = (choice->replace ? 1 : 2) * (size_t)choice->population;
    choice->sums =
        room <= XT_COUNT(choice->few_sums) ? choice->few_sums : PyMem_Malloc(room * sizeof(double));
    return expect(call, TOO_LARGE, P, choice->sums);
}

bool take_weights(Call *call, Choice *choice, const double *p) {
    const size_t count = (size_t)choice->population;
    choice->weights =
        choice->replace ? (double *)p : memcpy(choice->sums + count, p, count * sizeof *p);
    return expect(call, UNUSUAL_VALUES, P,
                  xt_running_sums(choice->weights, choice->sums, count) &&
                      fabs(choice->sums[count - 1] - 1) < tolerance_of_sum(call, choice));
}

bool read_probabilities(Call *call, Choice *choice) {
    PyArrayObject *p = choice->p;
    return expect(call, UNUSUAL_SHAPES, P,
                  PyArray_NDIM(p) == 1 && PyArray_DIM(p, 0) == choice->population) &&
           make_room_for_sums(call, choice) && take_weights(call, choice, PyArray_DATA(p)) &&
           expect(call, FLOATING_POINT_ERROR, P, !may_report_underflow(choice));
}

static bool has_enough_to_pick(const Choice *choice, size_t count) {
    if (!choice->p)
        return count <= (size_t)choice->population;
    const double *p = choice->weights;
    for (int64_t i = 0; count && i < choice->population; i++)
        count -= p[i] > 0 ? 1 : 0;
    return count == 0;
}

static bool pick_distinct_by_weight(Call *call, const Choice *choice, int64_t *picks,
                                    size_t count) {
    xt_distinct_picks job = {.picks = picks,
                             .population = (size_t)choice->population,
                             .p = choice->weights,
                             .sums = choice->sums};
    xt_start_weighted_picks(&job, count);
    return run_job(&call->access, &job.job, RELEASE_GIL);
}

/* Generator shuffles the tail of all indices for a large share of a large population. */
XT_INLINE bool shuffles_population(const Call *call, const Choice *choice, size_t count) {
    const size_t population = (size_t)choice->population;
    return is_legacy(call) ||
           (population > 10000 && count > population / (choice->shuffle ? 50 : 20));
}

static bool pick_by_floyd(Call *call, const Choice *choice, int64_t *picks, size_t count) {
    xt_distinct_picks job = {.picks = picks,
                             .population = (size_t)choice->population,
                             .set = xt_plan_pick_set((uint64_t)choice->population, count)};
    if (!(job.set.entries = PyMem_Calloc(xt_pick_set_bytes(&job.set), 1)))
        return PyErr_NoMemory();
    xt_start_floyds_picks(&job, count);
    bool ok = run_job(&call->access, &job.job, RELEASE_GIL);
    PyMem_Free(job.set.entries);
    xt_shuffle shuffle = {.rule = XT_PARTNER_LEMIRE,
                          .items = (char *)picks,
                          .length = count,
                          .item_size = 8,
                          .stride = 8};
    xt_shuffle_lanes_together(&shuffle, choice->shuffle ? count - 1 : 0);
    return ok && run_job(&call->access, &shuffle.job, RELEASE_GIL);
}

bool can_pick_distinct(Call *call, const Choice *choice, size_t count) {
    const bool shuffles = !choice->p && shuffles_population(call, choice, count);
    return expect(call, UNUSUAL_COMBINATION, NO_PLACE, has_enough_to_pick(choice, count)) &&
           expect(call, TOO_LARGE, NO_PLACE,
                  count <= MOST_INDICES && (!shuffles || choice->population <= MOST_INDICES));
}

bool pick_indices(Call *call, const Choice *choice, int64_t *picks, size_t count) {
    const size_t population = (size_t)choice->population;
    if (choice->replace && !choice->p)
        return draw_below(call, choice->population, picks, count);
    if (choice->replace) {
        xt_draw draw;
        xt_prepare_weighted(&draw, choice->sums, population, count);
        return run_draw(call, &draw, picks, count, DEFAULT_WORKERS);
    }
    if (choice->p)
        return pick_distinct_by_weight(call, choice, picks, count);
    if (!shuffles_population(call, choice, count))
        return pick_by_floyd(call, choice, picks, count);
    return is_legacy(call)
               ? shuffle_indices(call, XT_PARTNER_LOW_BITS, population, population - 1, 0, count,
                                 picks)
               : shuffle_indices(call, XT_PARTNER_LEMIRE, population, xt_min(count, population - 1),
                                 population - count, count, picks);
}

static PyObject *one_item(const Call *call, const Choice *choice, int64_t index) {
    PyArrayObject *items = choice->items;
    if (!items)
        return choice->step ? new_int64(choice->start + index * choice->step)
                            : PyLong_FromLongLong(index);
    /* Generator takes a copy, where indexing gives a view of a row or of a structured item. */
    if (is_legacy(call) || (PyArray_NDIM(items) == 1 && PyArray_TYPE(items) != NPY_VOID))
        return PySequence_GetItem((PyObject *)items, (Py_ssize_t)index);
    return PyObject_CallMethod((PyObject *)items, "take", "Li", (long long)index, choice->axis);
}

/* Numbers of eight bytes can replace their indices in place. */
static PyObject *pick_numbers(Call *call, const Choice *choice, const Shape *shape, size_t count) {
    PyObject *result = PyArray_SimpleNewFromDescr(
        shape->axes, shape->lengths, (PyArray_Descr *)Py_NewRef(PyArray_DESCR(choice->items)));
    int64_t *picks = result ? PyArray_DATA((PyArrayObject *)result) : NULL;
    if (!result || !pick_indices(call, choice, picks, count)) {
        Py_XDECREF(result);
        return NULL;
    }
    /* A signal handler or another thread may have resized the array meanwhile. */
    if (PyArray_NDIM(choice->items) != 1 || PyArray_ITEMSIZE(choice->items) != 8 ||
        PyArray_SIZE(choice->items) != choice->population) {
        Py_DECREF(result);
        return PyErr_Format(PyExc_RuntimeError, "the array changed size during choice");
    }
    const char *items = PyArray_DATA(choice->items);
    const npy_intp stride = PyArray_STRIDE(choice->items, 0);
    XT_UNROLL_BY(4)
    for (size_t i = 0; i < count; i++)
        memcpy(&picks[i], items + picks[i] * stride, sizeof *picks);
    return result;
}

PyObject *items_at(const Choice *choice, PyObject *picks) {
    int64_t *picked = PyArray_DATA((PyArrayObject *)picks);
    const int64_t start = choice->start, step = choice->step;
    if (step && (start || step != 1))
        for (npy_intp i = 0, count = PyArray_SIZE((PyArrayObject *)picks); i < count; i++)
            picked[i] = start + picked[i] * step;
    if (choice->items)
        Py_SETREF(picks, PyArray_TakeFrom(choice->items, picks, choice->axis, NULL, NPY_RAISE));
    return picks;
}

static PyObject *choose(Call *call, const Choice *choice) {
    Shape shape;
    shape.axes = 0;
    if (!absent(call->arg[SIZE]) && (!read_shape(call->arg[SIZE], &shape) || shape.axes == 0))
        return decline(call, UNUSUAL_ARGUMENT, SIZE);
    const npy_intp count = PyArray_OverflowMultiplyList(shape.lengths, shape.axes);
    const int axes_of_range = choice->step ? 1 : 0;
    if (count <= 0 || shape.axes + (choice->items ? PyArray_NDIM(choice->items) : axes_of_range) >
                          MOST_ITERATED_AXES)
        return decline(call, UNUSUAL_SHAPES, SIZE);
    if (!choice->replace && !can_pick_distinct(call, choice, (size_t)count))
        return PASS;
    int64_t index;
    if (shape.axes == 0)
        return pick_indices(call, choice, &index, 1) ? one_item(call, choice, index) : NULL;
    if (choice->items && PyArray_NDIM(choice->items) == 1 && PyArray_ISNUMBER(choice->items) &&
        PyArray_ITEMSIZE(choice->items) == 8 && PyArray_ISALIGNED(choice->items) &&
        PyArray_ISNOTSWAPPED(choice->items))
        return pick_numbers(call, choice, &shape, (size_t)count);
    PyObject *picks = PyArray_SimpleNew(shape.axes, shape.lengths, NPY_INT64);
    if (!picks ||
        !pick_indices(call, choice, PyArray_DATA((PyArrayObject *)picks), (size_t)count)) {
        Py_XDECREF(picks);
        return NULL;
    }
    return choice->items || choice->step ? items_at(choice, picks) : as_counts(call, picks);
}

static PyObject *draw_choice(Call *call) {
    Choice choice;
    const bool plain =
        start_choice(call, &choice) &&
        (absent(call->arg[P]) || ((choice.p = contiguous_array_of(call, P, NPY_DOUBLE)) &&
                                  read_probabilities(call, &choice)));
    PyObject *result = plain ? choose(call, &choice) : PASS;
    end_choice(&choice);
    return result;
}

#define EXAMPLES \
    "7; [1.5, 2.5, 4], 99; 4, p=[0, 0.3, 0.7, 0]; 4, 700, p=[0, 0.3, 0.7, 0]; 99, 70, False; " \
    "20, 15, False, arange(20) / 190; 9, many; 2, 300, p=[above(0.5), below(0.5)]; " \
    "(n := sweep(1, 30000)), 1 + sweep(1, 30000) % n, False"

const Method choice_methods[] = {
    {&generator_family, "choice", draw_choice, SIGNATURE(GENERATORS_CHOICE_ARGUMENTS),
     .examples =
         EXAMPLES "; 2**33, 9, False; 10000, 201, False; 10001, 200, False; 10001, 201, False; "
                  "10001, 500, False, shuffle=False; 10001, 501, False, shuffle=False",
     .builds_on = "integers", .calls = {"random", "integers"}},
    {&random_state_family, "choice", draw_choice, SIGNATURE(CHOICE_ARGUMENTS), .examples = EXAMPLES,
     .builds_on = "randint permutation",
     .calls = {"random_sample", "rand", "randint", "permutation", "shuffle"}},
    {0},
};
