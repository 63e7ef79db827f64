/* SeedSequence's constructor and generate_state. The hashing is O'Neill's seed_seq_fe (2015), with
 * the constants that NumPy took from it. */
#include "shortcuts.h"

#define DEFAULT_POOL 4
#define MOST_WORDS 256 /* of a pool, and of the entropy and the spawn key together */

#define FIELD(self, name) field_at(self, xt_numpy_layouts.sequence.name)

/* The multiplier changes with every word that is hashed. */
typedef struct {
    uint32_t multiplier, growth;
} Hasher;

XT_INLINE uint32_t fold(uint32_t word) { return word ^ word >> 16; }

XT_INLINE uint32_t hash_word(Hasher *hasher, uint32_t word) {
    word ^= hasher->multiplier;
    hasher->multiplier *= hasher->growth;
    return fold(word * hasher->multiplier);
}

static void fill_pool(uint32_t *pool, size_t size, const uint32_t *words, size_t count) {
    Hasher hasher = {0x43B0D7E5, 0x931E8875};
    for (size_t i = 0; i < size; i++)
        pool[i] = hash_word(&hasher, i < count ? words[i] : 0);
    /* Each of the pool's words, and then each that found no place in it, stirs all the others. */
    for (size_t from = 0; from < xt_max(size, count); from++) {
        const uint32_t word = from < size ? pool[from] : words[from];
        for (size_t to = 0; to < size; to++)
            if (to != from)
                pool[to] = fold(0xCA01F9DD * pool[to] - 0x4973F715 * hash_word(&hasher, word));
    }
}

bool generate_words(PyObject *sequence, uint32_t *out, size_t count) {
    PyObject *field = is_seed_sequence(sequence) ? *FIELD(sequence, pool) : NULL;
    const uint32_t *pool = field ? words_of_array(field) : NULL;
    const size_t size = pool ? (size_t)PyArray_SIZE((PyArrayObject *)field) : 0;
    Hasher hasher = {0x8B51F9DD, 0x58F38DED};
    for (size_t i = 0, from = 0; size && i < count; i++) {
        out[i] = hash_word(&hasher, pool[from]);
        from = from + 1 < size ? from + 1 : 0;
    }
    return size > 0;
}

typedef struct {
    size_t count;
    uint32_t words[MOST_WORDS];
} Entropy;

static bool append(Entropy *entropy, uint32_t word) {
    if (entropy->count == MOST_WORDS)
        return false;
    entropy->words[entropy->count++] = word;
    return true;
}

/* Its words, the lowest first, without leading zeros. The number 0 is one word. */
static bool append_integer(Entropy *entropy, PyObject *number) {
    int64_t small;
    if (read_integer(number, &small))
        return small >= 0 && append(entropy, (uint32_t)small) &&
               (small >> 32 == 0 || append(entropy, (uint32_t)(small >> 32)));
    int sign = 0;
    if (PyLong_CheckExact(number))
        PyLong_AsLongLongAndOverflow(number, &sign);
    if (sign <= 0 || !append(entropy, (uint32_t)PyLong_AsUnsignedLongMask(number)))
        return false;
    PyObject *bits = PyLong_FromLong(32), *rest = bits ? PyNumber_Rshift(number, bits) : NULL;
    const bool fits = rest && append_integer(entropy, rest);
    Py_XDECREF(bits);
    Py_XDECREF(rest);
    return fits;
}

static bool append_integers(Entropy *entropy, PyObject *given) {
    if (!PyList_CheckExact(given) && !PyTuple_CheckExact(given))
        return append_integer(entropy, given);
    PyObject *numbers = Py_SIZE(given) <= MOST_WORDS ? PySequence_Tuple(given) : NULL;
    bool fits = numbers;
    for (Py_ssize_t i = 0; fits && i < PyTuple_GET_SIZE(numbers); i++)
        fits = append_integer(entropy, PyTuple_GET_ITEM(numbers, i));
    Py_XDECREF(numbers);
    return fits;
}

/* Returns false, with or without an exception, if it has changed nothing. */
static bool start_sequence(PyObject *self, PyObject *given, PyObject *spawn_key, size_t pool_size) {
    Entropy entropy;
    entropy.count = 0;
    if (!append_integers(&entropy, given))
        return false;
    while (PyTuple_GET_SIZE(spawn_key) && entropy.count < pool_size)
        append(&entropy, 0); /* so that no key can pass for the end of the entropy */
    PyObject *pool = append_integers(&entropy, spawn_key)
                         ? PyArray_SimpleNew(1, &(npy_intp){(npy_intp)pool_size}, NPY_UINT32)
                         : NULL;
    if (!pool)
        return false;
    fill_pool(PyArray_DATA((PyArrayObject *)pool), pool_size, entropy.words, entropy.count);
    Py_XSETREF(*FIELD(self, pool), pool);
    Py_XSETREF(*FIELD(self, entropy), Py_NewRef(given));
    Py_XSETREF(*FIELD(self, spawn_key), Py_NewRef(spawn_key));
    *(Py_ssize_t *)FIELD(self, pool_size) = (Py_ssize_t)pool_size;
    return true;
}

/* Fresh entropy comes from whatever NumPy would call, also if a test has replaced that. */
static PyObject *fresh_entropy(int64_t pool_size) {
    PyObject *randbits = PyDict_GetItemString(xt_numpy_layouts.sequence.names, "randbits");
    return randbits ? PyObject_CallFunction(randbits, "i", 32 * (int)pool_size) : NULL;
}

static PyObject *init(Call *call) {
    enum { ENTROPY, SPAWN_KEY, POOL_SIZE, CHILDREN };
    PyObject **arg = call->arg;
    int64_t pool_size = DEFAULT_POOL;
    if (!expect(call, UNKNOWN_STATE, NO_PLACE, *FIELD(call->self, pool) == Py_None) ||
        !expect_argument(call, SPAWN_KEY, !arg[SPAWN_KEY] || PyTuple_CheckExact(arg[SPAWN_KEY])) ||
        !expect_argument(call, CHILDREN, !arg[CHILDREN]) ||
        !expect_argument(call, POOL_SIZE,
                         (!arg[POOL_SIZE] || read_int(arg[POOL_SIZE], &pool_size)) &&
                             pool_size >= DEFAULT_POOL && pool_size <= MOST_WORDS))
        return PASS;
    PyObject *entropy = absent(arg[ENTROPY]) ? fresh_entropy(pool_size) : Py_NewRef(arg[ENTROPY]);
    PyObject *spawn_key = arg[SPAWN_KEY] ? Py_NewRef(arg[SPAWN_KEY]) : PyTuple_New(0);
    const bool started =
        entropy && spawn_key && start_sequence(call->self, entropy, spawn_key, (size_t)pool_size);
    Py_XDECREF(entropy);
    Py_XDECREF(spawn_key);
    return started ? Py_NewRef(Py_None) : decline(call, UNUSUAL_VALUES, ENTROPY);
}

static PyObject *generate_state(Call *call) {
    const int type = read_dtype(call->arg[1], NPY_UINT32);
    int64_t count;
    if (!expect_argument(call, 0,
                         read_int(call->arg[0], &count) && count >= 0 && count <= 1 << 20) ||
        !expect_argument(call, 1, type == NPY_UINT32 || (type == NPY_UINT64 && !xt_big_endian())))
        return PASS;
    PyArrayObject *out = (PyArrayObject *)PyArray_SimpleNew(1, &(npy_intp){(npy_intp)count}, type);
    if (!out || generate_words(call->self, PyArray_DATA(out), (size_t)PyArray_NBYTES(out) / 4))
        return (PyObject *)out;
    Py_DECREF(out);
    return decline(call, UNKNOWN_STATE, NO_PLACE);
}

const Method seed_sequence_methods[] = {
    {&seed_sequence_family, "__init__", init,
     SIGNATURE({"entropy", XT_NONE}, {"spawn_key", XT_NONE, .passing = XT_BY_NAME},
               {"pool_size", XT_WHOLE(DEFAULT_POOL), .passing = XT_BY_NAME},
               {"n_children_spawned", XT_WHOLE(0), .passing = XT_BY_NAME}),
     .examples = "0; 2**32, spawn_key=(3, 2**40), pool_size=4; [2**128 + 5, 0, 7], pool_size=5"},
    {&seed_sequence_family, "generate_state", generate_state,
     SIGNATURE({"n_words", XT_REQUIRED}, {"dtype", XT_TEXT("uint32")}), .examples = "9; 3, 'u8'"},
    {0},
};
