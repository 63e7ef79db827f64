/* Generator's integers, and RandomState's randint and tomaxint. */
#include "methods.h"

#include "broadcast.h"
#include "python/engines/streams.h"
#include "samplers/numpy/integers.h"

enum { LOW, HIGH, SIZE, DTYPE, ENDPOINT }; /* the arguments */
enum { EXCLUDED = 2 };                     /* the parameter of xt_integers after LOW and HIGH */

/* The types that NumPy's results have. One of the C types long and long long is not among them. */
typedef struct {
    int type;
    size_t size;
    int64_t smallest;
    uint64_t largest;
} IntegerType;

static const IntegerType TYPES[] = {
    {NPY_INT64, 8, INT64_MIN, INT64_MAX},
    {NPY_UINT64, 8, 0, UINT64_MAX},
    {NPY_INT32, 4, INT32_MIN, INT32_MAX},
    {NPY_UINT32, 4, 0, UINT32_MAX},
    {NPY_INT16, 2, INT16_MIN, INT16_MAX},
    {NPY_UINT16, 2, 0, UINT16_MAX},
    {NPY_INT8, 1, INT8_MIN, INT8_MAX},
    {NPY_UINT8, 1, 0, UINT8_MAX},
    {NPY_BOOL, 1, 0, 1},
};

/* An integer from -2^63 to 2^64 - 1. */
typedef struct {
    bool negative;
    uint64_t bits;
} bound;

/* `less_one` turns a high bound that is excluded into one that is included. */
static bool read_bound(PyObject *arg, bool less_one, bound *result) {
    xt_number number;
    if (read_parameter(arg, true, &number)) {
        const int64_t value = number.whole, less = less_one ? 1 : 0;
        *result = (bound){value < less, (uint64_t)value - (uint64_t)less};
        return value > INT64_MIN || !less_one;
    }
    if (!(PyLong_CheckExact(arg) || Py_IS_TYPE(arg, &PyUInt64ArrType_Type)))
        return false;
    PyObject *whole = PyNumber_Index(arg);
    /* True and False serve as a 1 and a 0 that need no allocation. */
    PyObject *reduced = whole ? PyNumber_Subtract(whole, less_one ? Py_True : Py_False) : NULL;
    *result = (bound){false, reduced ? PyLong_AsUnsignedLongLong(reduced) : 0};
    bool fits = !PyErr_Occurred();
    clear_conversion_error();
    Py_XDECREF(whole);
    Py_XDECREF(reduced);
    return fits;
}

static bool in_order(bound a, bound b) {
    return a.negative == b.negative ? a.bits <= b.bits : a.negative;
}

static bool read_scalar_bounds(Call *call, const uint8_t *places, const IntegerType *type,
                               xt_draw *draw) {
    PyObject *lowest = call->arg[places[LOW]], *highest = call->arg[places[HIGH]];
    bound low = {false, 0}, high;
    if (!expect_argument(call, places[LOW], !lowest || read_bound(lowest, false, &low)) ||
        !expect_argument(call, places[HIGH],
                         read_bound(highest, draw->parameters[EXCLUDED].whole, &high)) ||
        !expect(call, UNUSUAL_COMBINATION, NO_PLACE,
                in_order(low, high) &&
                    in_order((bound){type->smallest < 0, (uint64_t)type->smallest}, low) &&
                    in_order(high, (bound){false, type->largest})))
        return false;
    draw->parameters[LOW].bits = low.bits;
    draw->parameters[HIGH].bits = high.bits;
    draw->parameters[EXCLUDED].bits = 0;
    return true;
}

static Why bounds_fit(const Binding *binding, const xt_column *given, size_t count,
                      const void *context) {
    const IntegerType *type = context;
    const int64_t excluded = given[EXCLUDED].at->whole,
                  largest = (int64_t)xt_min(type->largest, INT64_MAX - 1) + excluded;
    bool all = true; /* & and | keep branches out of the loop */
    for (size_t i = 0; i < count; i++) {
        int64_t low = xt_whole(given[LOW], i), high = xt_whole(given[HIGH], i);
        all &= (low >= type->smallest) & (high <= largest) & (low <= high) &
               ((low != high) | !excluded);
    }
    return (Why){all ? NO_REASON : UNUSUAL_COMBINATION, NO_PLACE};
}

static void start_integers(const Call *call, xt_draw *draw, const IntegerType *type) {
    const xt_dialect dialect = xt_of_variant(type->type == NPY_BOOL ? XT_BOOLEAN : 0);
    xt_start_draw(draw, &xt_integers, xt_with_legacy(dialect, is_legacy(call)));
    draw->value_size = type->size;
}

/* One integer of 32 or 64 bits. This takes less time than setting up a fill. */
XT_INLINE bool draw_one(Call *call, uint64_t low, uint64_t range, uint64_t *value) {
    xt_reader from = xt_read_singly(&call->access.source);
    if (!begin_short_draw(&call->access))
        return false;
    *value = low + xt_read_bounded(&from, range, is_legacy(call));
    end_short_draw(&call->access);
    return !call->access.source.stopped;
}

bool draw_below(Call *call, int64_t bound, int64_t *out, size_t count) {
    if (count == 1)
        return draw_one(call, 0, (uint64_t)bound - 1, (uint64_t *)out);
    xt_draw draw;
    xt_start_integers(&draw, xt_with_legacy(XT_NO_DIALECT, is_legacy(call)), sizeof *out, 0,
                      (uint64_t)bound - 1);
    xt_integers.prepare(&draw, count);
    return run_draw(call, &draw, out, count, DEFAULT_WORKERS);
}

/* NumPy returns its own scalar, unless the dtype was Python's int or bool. */
static PyObject *single_integer(Call *call, xt_draw *draw, int type, bool python_type) {
    union {
        uint64_t bits;
        int64_t wide;
        int32_t narrow;
        npy_bool flag;
    } value;
    const uint64_t low = draw->parameters[LOW].bits;
    if (draw->value_size == 8) {
        if (!draw_one(call, low, draw->parameters[HIGH].bits - low, &value.bits))
            return NULL;
    } else {
        xt_integers.prepare(draw, 1);
        if (!run_draw(call, draw, &value, 1, 1))
            return NULL;
    }
    if (python_type && type == NPY_BOOL)
        return PyBool_FromLong(value.flag);
    if (python_type)
        return PyLong_FromLongLong(draw->value_size == 8 ? value.wide : value.narrow);
    if (type == NPY_INT64)
        return new_int64(value.wide);
    PyArray_Descr *descr = PyArray_DescrFromType(type);
    PyObject *scalar = PyArray_Scalar(&value, descr, NULL);
    Py_DECREF(descr);
    return scalar;
}

/* With `for_trials` it serves trials.generator(). */
XT_INLINE PyObject *draw_integers(Call *call, bool for_trials) {
    PyObject **arg = call->arg, *dtype = arg[DTYPE];
    const bool python_int = dtype == (PyObject *)&PyLong_Type || (is_legacy(call) && !dtype);
    const int number = is_legacy(call) && python_int ? NPY_LONG : read_dtype(dtype, NPY_INT64);
    const IntegerType *type = TYPES;
    while (type < TYPES + XT_COUNT(TYPES) && type->type != number)
        type++;
    bool endpoint;
    if (!expect_argument(call, DTYPE, type < TYPES + XT_COUNT(TYPES)) ||
        !expect(call, WRONG_ARGUMENTS, NO_PLACE, arg[LOW]) ||
        !expect_argument(call, ENDPOINT, read_flag(arg[ENDPOINT], false, &endpoint)))
        return PASS;

    const uint8_t places[] = {absent(arg[HIGH]) ? NO_PLACE : LOW, absent(arg[HIGH]) ? LOW : HIGH,
                              NO_PLACE};
    Target target = target_of(call, number, EITHER_ORDER);
    xt_draw draw;
    start_integers(call, &draw, type);
    draw.parameters[LOW].whole = draw.parameters[HIGH].whole = 0;
    draw.parameters[EXCLUDED].whole = !endpoint;
    const bool are_single = read_scalar_bounds(call, places, type, &draw);
    if (for_trials || !are_single) {
        const ParameterRules rules = {places, {true, true, true}, bounds_fit, type};
        target.orders = NPY_ARRAY_C_CONTIGUOUS;
        return for_trials ? deliver_for_trials(call, &draw, &target, are_single ? NULL : &rules)
                          : deliver_broadcast(call, &draw, &target, &rules);
    }
    int64_t unused;
    if (target.size || target.out)
        return deliver(call, &draw, &target);
    return !read_workers_of(call, &unused)
               ? PASS
               : single_integer(call, &draw, number,
                                python_int || dtype == (PyObject *)&PyBool_Type);
}

static PyObject *integers(Call *call) { return draw_integers(call, false); }
static PyObject *integers_for_trials(Call *call) { return draw_integers(call, true); }

/* NumPy drops a word's lowest bit. Over this range, Lemire's multiplication does just that. */
static PyObject *tomaxint(Call *call) {
    xt_draw draw;
    xt_start_integers(&draw, XT_NO_DIALECT, sizeof(int64_t), 0, LONG_MAX);
    Target target = target_of(call, NPY_INT64, 0);
    return deliver(call, &draw, &target);
}

#define EXAMPLES \
    "7; -5, 1000, 700; 3 << 30, None, 99, 'u4'; 0, 3 << 61, 99, 'i8'; " \
    "0, 2**64, 9, 'u8'; 0, 2**64, None, 'u8'; 5, 6, 3; 0, 2**32 - 1, 9, 'i8'; 0, 2**32, 9, 'i8'; " \
    "0, 2**32 + 1, 9, 'i8'; 3, 200, 99, 'u1'; 0, 256, 9, 'u1'; " \
    "-9, 40000 // 3, 99, 'i2'; 0, 2, 99, bool; 0, 10**9, many; 0, [1, 5, 2**32] * 9, None, 'i8'; " \
    "0, 3 << 61, None, 'i8'; 0, [1, 5, 2**40, 3 << 30] * 20, None, 'i8'; " \
    "[0, 3] * 50, 200, None, 'u1'; 0, [1, 2] * 50, None, bool; " \
    "0, sweep(1, 10**18), 9, 'i8'; 0, sweep(1, 30000), 9, 'i2'"

#define BOUNDS \
    {"low", XT_REQUIRED}, { "high", XT_NONE }

#define GENERATORS_ARGUMENTS \
    SIGNATURE(BOUNDS, XT_SIZE, {"dtype", XT_TEXT("int64")}, {"endpoint", XT_FLAG(false)}, \
              XT_ADDED_OUT, XT_ADDED_WORKERS)

const Method integer_methods[] = {
    {&trials_generator_family, "integers", integers_for_trials, .signature = GENERATORS_ARGUMENTS},
    {&generator_family, "integers", integers, GENERATORS_ARGUMENTS,
     .examples = EXAMPLES "; 1, 6, 99, endpoint=True"},
    {&random_state_family, "randint", integers,
     SIGNATURE(BOUNDS, XT_SIZE, {"dtype", XT_TEXT("long")}),
     .examples = EXAMPLES "; 0, [2, 5, 1000] * 90, None, 'i8'"},
    {&random_state_family, "tomaxint", tomaxint, SIGNATURE(XT_SIZE), .examples = "; 99"},
    {&random_state_family, "random_integers", .signature = NO_ARGUMENTS},
    {0},
};
