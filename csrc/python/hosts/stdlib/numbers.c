/* The fast methods of Random that return bits and integers, and random itself. */
#include "random_object.h"

#include "fill/fill.h"
#include "samplers/ours/table.h"

/* getrandbits as little-endian bytes. The job counts them. */
typedef struct {
    xt_job job;
    uint8_t *out;
    uint64_t bits;
} bits_fill;

static size_t advance_bits(xt_job *job, xt_source *source) {
    const bits_fill *fill = (bits_fill *)job;
    const size_t whole = (size_t)(fill->bits / 32 * 4);
    if (job->done < whole) {
        xt_draw draw;
        xt_start_draw(&draw, &xt_u32_bytes, XT_NO_DIALECT);
        xt_u32_bytes.prepare(&draw, whole);
        return draw.step(source, &draw, fill->out + job->done, whole - job->done);
    }
    uint64_t top = next_bits(&source->engine, fill->bits % 32);
    for (size_t i = whole; i < job->total; i++, top >>= 8)
        fill->out[i] = (uint8_t)top;
    return job->total - whole;
}

static bool fill_bits(Call *call, uint8_t *out, uint64_t bits) {
    const size_t length = (size_t)((bits + 7) / 8);
    if (bits > 512) {
        bits_fill fill = {xt_new_job(advance_bits, length, 1), out, bits};
        return run_job(&call->access, &fill.job, RELEASE_GIL);
    }
    const xt_engine engine = call->access.source.engine;
    uint8_t few[512 / 8];
    if (!begin_short_draw(&call->access))
        return false;
    for (size_t first = 0; first < bits; first += 32) {
        uint64_t word = next_bits(&engine, (int)xt_min(bits - first, 32));
        for (size_t k = 0; k < 4; k++)
            few[first / 8 + k] = (uint8_t)(word >> 8 * k);
    }
    end_short_draw(&call->access);
    memcpy(out, few, length);
    return true;
}

static PyObject *many_bits(Call *call, uint64_t bits) {
    const size_t length = (size_t)((bits + 7) / 8);
    uint8_t few[256], *bytes = length <= sizeof few ? few : PyMem_Malloc(length);
    if (!bytes)
        return PyErr_NoMemory();
    PyObject *value =
        fill_bits(call, bytes, bits) ? _PyLong_FromByteArray(bytes, length, true, false) : NULL;
    if (bytes != few)
        PyMem_Free(bytes);
    return value;
}

static PyObject *getrandbits(Call *call) {
    const xt_engine engine = call->access.source.engine;
    int64_t bits;
    if (!read_int_at(call, 0, 0, INT64_MAX, &bits))
        return PASS;
    if (bits > 64)
        return many_bits(call, (uint64_t)bits);
    if (!begin_short_draw(&call->access))
        return NULL;
    uint64_t value = bits ? next_bits(&engine, (int)bits) : 0;
    end_short_draw(&call->access);
    return PyLong_FromUnsignedLongLong(value);
}

static PyObject *randbytes(Call *call) {
    int64_t length;
    /* Before 3.14 CPython refuses more bits than an int counts. Only our own class lifts that. */
    if (!read_int_at(call, 0, 0, (call->binding->slot ? INT64_MAX : INT_MAX) / 8, &length))
        return PASS;
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)length);
    if (bytes && !fill_bits(call, (uint8_t *)PyBytes_AS_STRING(bytes), 8 * (uint64_t)length))
        Py_CLEAR(bytes);
    return bytes;
}

/* One of start, start + step, ...: `count` numbers that all fit 64 signed bits. */
XT_INLINE PyObject *pick_from_range(Call *call, int64_t start, int64_t step, uint64_t count) {
    uint64_t index;
    if (!draw_below_once(call, count, &index))
        return NULL;
    return PyLong_FromLongLong((int64_t)((uint64_t)start + (uint64_t)step * index));
}

static PyObject *randrange(Call *call) {
    enum { START, STOP, STEP };
    const bool from_zero = absent(call->arg[STOP]);
    int64_t start = 0, stop, step = 1;
    if ((!from_zero && !read_int_at(call, START, INT64_MIN, INT64_MAX, &start)) ||
        !read_int_at(call, from_zero ? START : STOP, INT64_MIN, INT64_MAX, &stop) ||
        (call->arg[STEP] && !read_int_at(call, STEP, INT64_MIN, INT64_MAX, &step)) ||
        !expect(call, UNUSUAL_COMBINATION, NO_PLACE,
                (!from_zero || (step == 1 && !is_numpys(call->arg[STEP]))) &&
                    (step > 0 ? start < stop : step < 0 && start > stop)))
        return PASS;
    uint64_t count = step > 0 ? (uint64_t)stop - (uint64_t)start : (uint64_t)start - (uint64_t)stop;
    if (step != 1)
        count = (count - 1) / (step > 0 ? (uint64_t)step : 0 - (uint64_t)step) + 1;
    return pick_from_range(call, start, step, count);
}

static PyObject *randint(Call *call) {
    int64_t low, high;
    if (!read_int_at(call, 0, INT64_MIN, INT64_MAX, &low) ||
        !read_int_at(call, 1, low, INT64_MAX - 1, &high))
        return PASS;
    return pick_from_range(call, low, 1, (uint64_t)high - (uint64_t)low + 1);
}

const Method stdlib_number_methods[] = {
    {&stdlib_family, "random", single_uniform, NO_ARGUMENTS, .is_uniform = true, .examples = ""},
    {&stdlib_family, "getrandbits", getrandbits,
     SIGNATURE({"k", XT_REQUIRED, .passing = XT_BY_PLACE}),
     .examples = "0; 7; 32; 33; 64; 65; 999; sweep(1, 9999)"},
    {&stdlib_family, "randbytes", randbytes, SIGNATURE({"n", XT_REQUIRED}),
     .examples = "7; 99; sweep(1, 999)", .builds_on = "getrandbits", .calls = {"getrandbits"}},
    {&stdlib_family, "randrange", randrange,
     SIGNATURE({"start", XT_REQUIRED}, {"stop", XT_NONE}, {"step", XT_WHOLE(1)}),
     .examples = "63; 64; 3, 2**40, 7; 9, -99, -4; sweep(1, 10**18)", .builds_on = "getrandbits",
     .calls = {"_randbelow", "getrandbits"}},
    {&stdlib_family, "randint", randint, SIGNATURE({"a", XT_REQUIRED}, {"b", XT_REQUIRED}),
     .examples = "1, 63; 1, 64; -5, 2**40; 0, sweep(1, 10**18)", .builds_on = "randrange",
     .calls = {"randrange", "_randbelow", "getrandbits"}},
    {0},
};
