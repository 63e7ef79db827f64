/* SeedSequence's constructor and generate_state. The hashing is O'Neill's seed_seq_fe (2015), with
 * the constants that NumPy took from it. */
#include "shortcuts.h"

#include "python/patch/patch.h"

#define DEFAULT_POOL 4
#define MOST_WORDS 256 /* of a pool, and of the entropy and the spawn key together */

static PyTypeObject *sequence_class;
static PyObject *names_in_module;
static initproc hosts_init;
static vectorcallfunc hosts_generate_state;
static struct {
    Py_ssize_t entropy, spawn_key, pool_size, pool;
} offsets;

/* The multiplier changes with every word that is hashed. */
typedef struct {
    uint32_t multiplier, growth;
} Hasher;

XT_INLINE uint32_t fold(uint32_t word) { return word ^ word >> 16; }

XT_INLINE uint32_t hash_word(Hasher *hasher, uint32_t word) {
    word ^= hasher->multiplier;
    return fold(word * (hasher->multiplier *= hasher->growth));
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

bool is_seed_sequence(PyObject *object) { return Py_IS_TYPE(object, sequence_class); }

bool generate_words(PyObject *sequence, uint32_t *out, size_t count) {
    PyObject *field = is_seed_sequence(sequence) ? *field_at(sequence, offsets.pool) : NULL;
    const uint32_t *pool = field ? words_of_array(field) : NULL;
    const size_t size = pool ? (size_t)PyArray_SIZE((PyArrayObject *)field) : 0;
    Hasher hasher = {0x8B51F9DD, 0x58F38DED};
    for (size_t i = 0, from = 0; size && i < count; i++, from = from + 1 < size ? from + 1 : 0)
        out[i] = hash_word(&hasher, pool[from]);
    return size;
}

typedef struct {
    size_t count;
    uint32_t words[MOST_WORDS];
} Entropy;

static bool append(Entropy *entropy, uint32_t word) {
    return entropy->count < MOST_WORDS && (entropy->words[entropy->count++] = word, true);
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
    Py_XSETREF(*field_at(self, offsets.pool), pool);
    Py_XSETREF(*field_at(self, offsets.entropy), Py_NewRef(given));
    Py_XSETREF(*field_at(self, offsets.spawn_key), Py_NewRef(spawn_key));
    *(Py_ssize_t *)field_at(self, offsets.pool_size) = (Py_ssize_t)pool_size;
    return true;
}

static bool init_quickly(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *given = PyTuple_GET_SIZE(args) ? PyTuple_GET_ITEM(args, 0) : NULL;
    PyObject *spawn_key = NULL, *name, *value;
    int64_t pool_size = DEFAULT_POOL;
    for (Py_ssize_t next = 0; keywords && PyDict_Next(keywords, &next, &name, &value);) {
        if (is_text(name, "spawn_key") && PyTuple_CheckExact(value))
            spawn_key = value;
        else if (is_text(name, "entropy") && !given)
            given = value;
        else if (!is_text(name, "pool_size") || !read_int(value, &pool_size))
            return false;
    }
    if (PyTuple_GET_SIZE(args) > 1 || pool_size < DEFAULT_POOL || pool_size > MOST_WORDS)
        return false;
    /* Fresh entropy comes from whatever NumPy would call, also if a test has replaced that. */
    PyObject *randbits = absent(given) ? PyDict_GetItemString(names_in_module, "randbits") : NULL;
    given =
        randbits ? PyObject_CallFunction(randbits, "i", 32 * (int)pool_size) : Py_XNewRef(given);
    spawn_key = spawn_key ? Py_NewRef(spawn_key) : PyTuple_New(0);
    const bool started =
        given && spawn_key && start_sequence(self, given, spawn_key, (size_t)pool_size);
    Py_XDECREF(given);
    Py_XDECREF(spawn_key);
    return started;
}

static int init(PyObject *self, PyObject *args, PyObject *keywords) {
    if (is_seed_sequence(self) && may_take_shortcut() && init_quickly(self, args, keywords))
        return count_shortcut(), 0;
    return PyErr_Occurred() ? -1 : hosts_init(self, args, keywords);
}

static PyObject *generate_quickly(PyObject *self, PyObject *length, PyObject *dtype) {
    const int type = read_dtype(dtype, NPY_UINT32);
    int64_t count;
    if (!read_int(length, &count) || count < 0 || count > 1 << 20 ||
        (type != NPY_UINT32 && (type != NPY_UINT64 || xt_big_endian())))
        return NULL;
    PyArrayObject *out = (PyArrayObject *)PyArray_SimpleNew(1, &(npy_intp){(npy_intp)count}, type);
    if (out && !generate_words(self, PyArray_DATA(out), (size_t)PyArray_NBYTES(out) / 4))
        Py_CLEAR(out);
    return (PyObject *)out;
}

static PyObject *generate_state(PyObject *function, PyObject *const *args, size_t flagged_count,
                                PyObject *keywords) {
    const Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
    const bool names_dtype = keywords && PyTuple_GET_SIZE(keywords) == 1 && count == 2 &&
                             is_text(PyTuple_GET_ITEM(keywords, 0), "dtype");
    if ((names_dtype || (!keywords && (count == 2 || count == 3))) && is_seed_sequence(args[0]) &&
        may_take_shortcut()) {
        PyObject *words =
            generate_quickly(args[0], args[1], count + names_dtype == 3 ? args[2] : NULL);
        if (words)
            return count_shortcut(), words;
    }
    return PyErr_Occurred() ? NULL : hosts_generate_state(function, args, flagged_count, keywords);
}

void patch_seed_sequence(PyTypeObject *cls, PyObject *function, PyObject *module_names) {
    sequence_class = (PyTypeObject *)Py_NewRef(cls), names_in_module = Py_NewRef(module_names);
    hosts_init = cls->tp_init;
    replace_init(cls, init);
    /* It is called from NumPy's C code, which even on CPython 3.11 goes through this pointer. */
    if ((hosts_generate_state = PyVectorcall_Function(function)))
        set_vectorcall(Py_NewRef(function), generate_state);
}

static PyObject *set_sequence_layout(PyObject *module, PyObject *args) {
    return PyArg_ParseTuple(args, "nnnn", &offsets.entropy, &offsets.spawn_key, &offsets.pool_size,
                            &offsets.pool)
               ? Py_NewRef(Py_None)
               : NULL;
}

PyMethodDef seed_sequence_functions[] = {
    {"set_sequence_layout", set_sequence_layout, METH_VARARGS,
     "set_sequence_layout(entropy, spawn_key, pool_size, pool, /)\n--\n\n"},
    {0},
};
