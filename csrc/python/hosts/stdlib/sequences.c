/* The fast methods of Random that pick from sequences. */
#include "random_object.h"

#include "python/call/shuffles.h"
#include "python/call/signals.h"
#include "sampling/pick_set.h"

/* The length of a sequence whose indexing runs no user code, else -1. */
XT_INLINE Py_ssize_t plain_length(PyObject *arg) {
    if (arg && (PyList_CheckExact(arg) || PyTuple_CheckExact(arg)))
        return Py_SIZE(arg);
    if (!arg || !(PyUnicode_CheckExact(arg) || PyRange_Check(arg) || PyBytes_CheckExact(arg) ||
                  Py_IS_TYPE(arg, xt_random_layout.deque) || is_plain_array(arg)))
        return -1;
    Py_ssize_t length = PySequence_Size(arg);
    if (length < 0)
        clear_conversion_error();
    return length;
}

/* The index is checked, since the population may have shrunk meanwhile. */
XT_INLINE PyObject *item_at(PyObject *population, uint64_t index) {
#ifdef Py_GIL_DISABLED
    if (PyList_CheckExact(population))
        return PyList_GetItemRef(population, (Py_ssize_t)index);
#else
    if (PyList_CheckExact(population) && index < (uint64_t)PyList_GET_SIZE(population))
        return Py_NewRef(PyList_GET_ITEM(population, (Py_ssize_t)index));
#endif
    return PySequence_GetItem(population, (Py_ssize_t)index);
}

/* Several picks are drawn at a time, so that their items can be fetched from memory together. */
#define BATCH 256
#define BATCHES_IN_A_TURN 32
#define MOST_POOLED_IN_ONE_TURN (1 << 17) /* a few milliseconds */

/* Puts the picked items into the result, from its place `first`. */
static bool take(PyObject *result, size_t first, PyObject *population, const uint64_t *picks,
                 size_t count) {
    for (size_t i = 0; i < count; i++) {
        PyObject *item = item_at(population, picks[i]);
        if (!item)
            return false;
        PyList_SET_ITEM(result, (Py_ssize_t)(first + i), item);
    }
    return true;
}

XT_INLINE bool let_others_run_at_times(size_t *batches) {
    return ++*batches % BATCHES_IN_A_TURN || let_others_run();
}

/* Python code may run while a result is filled. It must not find the gaps through `gc`. */
static PyObject *new_hidden_list(size_t length) {
    PyObject *list = PyList_New((Py_ssize_t)length);
    if (list)
        PyObject_GC_UnTrack(list);
    return list;
}

static PyObject *revealed(PyObject *list) {
    if (list)
        PyObject_GC_Track(list);
    return list;
}

static PyObject *choice(Call *call) {
    Py_ssize_t length = plain_length(call->arg[0]);
    uint64_t index;
    /* Before 3.11.2 CPython asks for the truth of the sequence, which an array refuses. */
    if (!expect_argument(call, 0,
                         length > 0 && (Py_Version >= 0x030B0200 || !is_plain_array(call->arg[0]))))
        return PASS;
    return draw_below_once(call, (uint64_t)length, &index) ? item_at(call->arg[0], index) : NULL;
}

static PyObject *shuffle_deque(Call *call, PyObject *deque) {
    size_t swaps = 0;
    for (Py_ssize_t last = PySequence_Size(deque) - 1; last > 0; last--) {
        uint64_t partner;
        if (!draw_below_once(call, (uint64_t)last + 1, &partner))
            return NULL;
        PyObject *picked = PySequence_GetItem(deque, (Py_ssize_t)partner);
        PyObject *displaced = picked ? PySequence_GetItem(deque, last) : NULL;
        const bool swapped = displaced && PySequence_SetItem(deque, last, picked) == 0 &&
                             PySequence_SetItem(deque, (Py_ssize_t)partner, displaced) == 0;
        Py_XDECREF(picked);
        Py_XDECREF(displaced);
        if (!swapped || !let_others_run_at_times(&swaps))
            return NULL;
    }
    Py_RETURN_NONE;
}

static PyObject *shuffle(Call *call) {
    PyObject *items = call->arg[0];
    if (items && Py_IS_TYPE(items, xt_random_layout.deque))
        return shuffle_deque(call, items);
    if (items && !PyList_CheckExact(items) && is_row_of_numbers(items))
        return shuffle_array(call, XT_PARTNER_TOP_BITS, items, 0, false);
    return shuffle_list(call, XT_PARTNER_TOP_BITS, SHARE_GIL);
}

typedef struct {
    uint64_t length;
    /* Entry i holds the xor of i and the index that stands there, so that zeroed memory is a full
     * pool. If there is none, the picks so far are in the set. */
    uint32_t *pool;
    xt_pick_set set;
} sampling;

/* Makes up to `count` picks after the first `made`, and says how many. */
static size_t pick_distinct(const sampling *from, xt_source *source, size_t made, uint64_t *picks,
                            size_t count) {
    uint32_t *pool = from->pool;
    size_t kept = 0;
    if (pool) { /* each pick leaves the pool, and the pool's last item fills the gap */
        uint32_t places[BATCH], last = (uint32_t)(from->length - 1 - made);
        size_t drawn = xt_pick_partners(source, XT_PARTNER_TOP_BITS, last, places, count);
        for (; kept < drawn; kept++, last--) {
            picks[kept] = pool[places[kept]] ^ places[kept];
            pool[places[kept]] = pool[last] ^ last ^ places[kept];
        }
        return kept;
    }
    const xt_engine engine = source->engine;
    const xt_pick_set set = from->set;
    while (count--) { /* a pick that is taken already is overwritten by the next */
        picks[kept] = next_below(&engine, from->length);
        kept += xt_add_pick(&set, picks[kept]) ? 1 : 0;
    }
    return kept;
}

static PyObject *pick_sample(Call *call, PyObject *population, const sampling *from, size_t count) {
    const bool in_one_turn = from->pool && count <= MOST_POOLED_IN_ONE_TURN;
    PyObject *result = new_hidden_list(count);
    for (size_t made = 0, batches = 0, kept; result && made < count; made += kept) {
        uint64_t picks[BATCH];
        bool began = begin_short_draw(&call->access);
        kept = began ? pick_distinct(from, &call->access.source, made, picks,
                                     xt_min(count - made, BATCH))
                     : 0;
        if (began)
            end_short_draw(&call->access);
        if (!began || !take(result, made, population, picks, kept) ||
            !(in_one_turn || let_others_run_at_times(&batches)))
            Py_CLEAR(result);
    }
    return revealed(result);
}

static PyObject *sample(Call *call) {
    Py_ssize_t length = plain_length(call->arg[0]);
    int64_t count;
    if (!expect_argument(call, 0, length >= 0 && !is_plain_array(call->arg[0])) ||
        !read_int_at(call, 1, 0, Py_MIN(length, 1 << 28), &count) ||
        !expect_argument(call, 2, absent(call->arg[2])))
        return PASS;
    /* CPython takes the pool if a list of the population is no larger than a set of the picks. It
     * reckons that as 21, plus the first power of 4 above 3 * count. */
    int64_t set_size =
        count > 5 ? INT64_C(1) << (xt_bit_length(3 * (uint64_t)count) + 1) / 2 * 2 : 0;
    const bool pooled = length <= 21 + set_size;
    sampling from = {(uint64_t)length, NULL, xt_plan_pick_set((uint64_t)length, (size_t)count)};
    void *memory =
        PyMem_Calloc(pooled ? (size_t)length * sizeof *from.pool : xt_pick_set_bytes(&from.set), 1);
    if (!memory)
        return PyErr_NoMemory();
    from.pool = pooled ? memory : NULL;
    from.set.entries = memory;
    /* CPython's pool is a copy, which another thread cannot change in its turn. */
    const bool copies = pooled && count > MOST_POOLED_IN_ONE_TURN &&
                        PyList_CheckExact(call->arg[0]) && has_other_threads();
    const bool has_slow_middle = pooled && Py_IS_TYPE(call->arg[0], xt_random_layout.deque);
    PyObject *population =
        copies || has_slow_middle ? PySequence_List(call->arg[0]) : Py_NewRef(call->arg[0]);
    PyObject *result = population ? pick_sample(call, population, &from, (size_t)count) : NULL;
    Py_XDECREF(population);
    PyMem_Free(memory);
    return result;
}

/* Cumulative weights: our sums of `weights`, or the caller's own, which are read only where the
 * search goes, since a call may be far shorter than they are. */
typedef struct {
    double *sums;
    PyObject *given;
    double total;
    bool total_is_numpys;
} cumulative;

/* Sets `saw_numpys` if the weight is NumPy's scalar. */
XT_INLINE bool read_weight(PyObject *weights, Py_ssize_t i, double *weight, bool *saw_numpys) {
    PyObject *item = item_at(weights, (uint64_t)i);
    double numpys; /* a temporary lets the caller's variable stay in a register */
    bool plain = read_float(item, weight);
    if (!plain && read_numpy_number(item, &numpys)) {
        *weight = numpys;
        *saw_numpys = true;
        plain = true;
    }
    if (!item)
        clear_conversion_error();
    Py_XDECREF(item);
    return plain;
}

/* Python sums ints exactly, and so do doubles while the sums stay small. */
static bool sum_weights(PyObject *weights, Py_ssize_t length, cumulative *result) {
    double weight, sum = 0;
    if (!(result->sums = PyMem_Malloc((size_t)length * sizeof(double))))
        return false;
    const bool is_copied = copy_float64_row(weights, result->sums, length);
    result->total_is_numpys = is_copied;
    for (Py_ssize_t i = 0; i < length; i++) {
        if (is_copied)
            weight = result->sums[i];
        else if (!read_weight(weights, i, &weight, &result->total_is_numpys))
            return false;
        sum += weight;
        if (!(fabs(sum) < 0x1p53))
            return false;
        result->sums[i] = sum;
    }
    result->total = sum;
    return true;
}

/* Whether x < weights[i], or -1 with an exception set. */
static int below_weight(const cumulative *weights, Py_ssize_t i, double x) {
    double weight;
    bool unused;
    if (weights->sums)
        return x < weights->sums[i];
    if (read_weight(weights->given, i, &weight, &unused))
        return x < weight;
    PyObject *boxed = new_real(x, weights->total_is_numpys);
    PyObject *item = boxed ? PySequence_GetItem(weights->given, i) : NULL;
    int less = item ? PyObject_RichCompareBool(boxed, item, Py_LT) : -1;
    Py_XDECREF(boxed);
    Py_XDECREF(item);
    return less;
}

/* The very probes of bisect, which matter if the weights are not sorted. Returns -1 on error. */
static Py_ssize_t bisect(const cumulative *weights, double x, Py_ssize_t high) {
    Py_ssize_t low = 0;
    while (low < high) {
        Py_ssize_t middle = low + (high - low) / 2;
        int less = below_weight(weights, middle, x);
        if (less < 0)
            return -1;
        high = less ? middle : high;
        low = less ? low : middle + 1;
    }
    return low;
}

static bool pick_batch(Call *call, Py_ssize_t length, const cumulative *weights, uint64_t *picks,
                       size_t count) {
    double uniforms[BATCH];
    if (!begin_short_draw(&call->access))
        return false;
    xt_take_uniforms(&call->access.source, uniforms, count);
    end_short_draw(&call->access);
    for (size_t i = 0; i < count; i++) {
        Py_ssize_t index = weights ? bisect(weights, uniforms[i] * weights->total, length - 1)
                                   : (Py_ssize_t)(uniforms[i] * (double)length);
        if (index < 0)
            return false;
        picks[i] = (uint64_t)index;
    }
    return true;
}

static PyObject *pick_choices(Call *call, Py_ssize_t length, const cumulative *weights,
                              size_t count) {
    /* A caller's own weight may raise in the search, and then no later uniform must be gone. */
    const size_t most = weights && !weights->sums ? 1 : BATCH;
    PyObject *result = new_hidden_list(count);
    for (size_t made = 0, batches = 0; result && made < count; made += most) {
        uint64_t picks[BATCH];
        size_t batch = xt_min(count - made, most);
        if (!pick_batch(call, length, weights, picks, batch) ||
            !take(result, made, call->arg[0], picks, batch) || !let_others_run_at_times(&batches))
            Py_CLEAR(result);
    }
    return revealed(result);
}

static PyObject *choices(Call *call) {
    PyObject *relative = call->arg[1], *running = call->arg[2];
    Py_ssize_t length = plain_length(call->arg[0]);
    int64_t count = 1;
    if (!expect_argument(call, 0, length > 0 && (int64_t)length <= INT64_C(1) << 53) ||
        (call->arg[3] && !read_int_at(call, 3, 0, INT64_MAX, &count)))
        return PASS;
    if (absent(relative) && absent(running))
        return pick_choices(call, length, NULL, (size_t)count);

    cumulative weights = {.given = running};
    const int place = absent(relative) ? 2 : 1;
    PyObject *given = call->arg[place];
    const bool needs_list = place == 1 && (Py_IS_TYPE(given, &PyDictValues_Type) ||
                                           Py_IS_TYPE(given, xt_random_layout.deque));
    if (!(given = needs_list ? PySequence_List(given) : Py_NewRef(given)))
        return NULL;
    /* NumPy may report an underflow in the product of a tiny total and a uniform. */
    const bool plain =
        expect(call, UNUSUAL_COMBINATION, NO_PLACE, absent(relative) || absent(running)) &&
        expect_argument(call, place, plain_length(given) == length) &&
        expect(call, UNUSUAL_VALUES, place,
               (absent(relative)
                    ? read_weight(given, length - 1, &weights.total, &weights.total_is_numpys)
                    : sum_weights(given, length, &weights)) &&
                   weights.total > (weights.total_is_numpys ? 0x1p53 * DBL_MIN : 0) &&
                   isfinite(weights.total));
    PyObject *result = plain ? pick_choices(call, length, &weights, (size_t)count) : PASS;
    PyMem_Free(weights.sums);
    Py_DECREF(given);
    return result;
}

const Method stdlib_sequence_methods[] = {
    {&stdlib_family, "choice", choice, SIGNATURE({"seq", XT_REQUIRED}),
     .examples = "list(range(40)); 'abcd'; range(sweep(1, 10**18))", .builds_on = "randrange",
     .calls = {"_randbelow", "getrandbits"}},
    {&stdlib_family, "shuffle", shuffle, SIGNATURE({"x", XT_REQUIRED}),
     .examples = "list(range(17)); list(range(sweep(1, 300)))", .builds_on = "randrange",
     .calls = {"_randbelow", "getrandbits"}},
    {&stdlib_family, "sample", sample,
     SIGNATURE({"population", XT_REQUIRED}, {"k", XT_REQUIRED},
               {"counts", XT_NONE, .passing = XT_BY_NAME}),
     .examples = "range(21), 5; range(22), 5; range(85), 6; range(86), 6; 'abc', 3; "
                 "range(n := sweep(1, 10**9)), sweep(1, 300) % (n + 1)",
     .builds_on = "randrange", .calls = {"_randbelow", "getrandbits"}},
    {&stdlib_family, "choices", choices,
     SIGNATURE({"population", XT_REQUIRED}, {"weights", XT_NONE},
               {"cum_weights", XT_NONE, .passing = XT_BY_NAME},
               {"k", XT_WHOLE(1), .passing = XT_BY_NAME}),
     .examples = "'abc', k=3; 'abcd', [0, 1.5, 3, 0], k=3; 'abc', cum_weights=[1, 2.5, 4]; "
                 "range(sweep(1, 10**15)), k=sweep(1, 99); "
                 "'ab', [sweep(1e-9, 1e9), sweep(1e-9, 1e9)]",
     .calls = {"random"}},
    {0},
};
