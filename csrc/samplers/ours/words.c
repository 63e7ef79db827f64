/* Words, bytes and uniforms. */
#include "table.h"

static size_t step_u32(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const size_t most = 2 * XT_LONG_STEP;
    size_t count = XT_UNLIKELY(wanted > most) ? most + xt_halves_waiting(&source->engine) : wanted;
    xt_take_u32(source, out, count);
    return count;
}

static void prepare_u32(xt_draw *draw, size_t count) {
    xt_use_fixed_step(draw, step_u32, 32);
    draw->half_words = true;
}

const xt_distribution xt_our_next_u32 = {
    .name = "next_u32",
    .signature = {XT_SIZE, XT_NAMED_OUT, XT_NAMED_WORKERS},
    .doc = "Draw 32-bit words.\n\n"
           "Xoshiro256 gives the low half of a word, and keeps the high half for the next call.",
    .type = XT_UINT32,
    .prepare = prepare_u32,
};

static size_t step_u64(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    size_t count = xt_min(wanted, XT_LONG_STEP);
    xt_take_u64(source, out, count);
    return count;
}

static void prepare_u64(xt_draw *draw, size_t count) { xt_use_fixed_step(draw, step_u64, 64); }

const xt_distribution xt_our_next_u64 = {
    .name = "next_u64",
    .signature = {XT_SIZE, XT_NAMED_OUT, XT_NAMED_WORKERS},
    .doc = "Draw 64-bit words. MT19937 joins two of its own, the first on top.",
    .type = XT_UINT64,
    .prepare = prepare_u64,
};

const xt_distribution xt_our_uniform = {
    .name = "uniform",
    .signature = {XT_SIZE, XT_DTYPE_OF_OUT, XT_NAMED_OUT, XT_NAMED_WORKERS},
    .doc = "Draw uniform numbers in [0, 1).\n\n"
           "Like every draw, this gives one Python number, a new array of shape `size`, or the\n"
           "array `out` filled in C order. `workers` overrides the number of threads that share a\n"
           "large fill, which changes no value. `dtype` is float64 or float32; by default that of\n"
           "`out`, else float64.",
    .prepare = xt_prepare_uniform,
    .float32 = &(const xt_distribution){.type = XT_FLOAT32, .prepare = xt_prepare_uniform32},
};

static void finish_phase(const xt_column *parameters, void *values, size_t count,
                         xt_dialect dialect) {
    xt_kernels.affine(values, count, -XT_PI, 2 * XT_PI);
}

/* The float nearest pi lies above it, so the ends of the range step inwards. */
static size_t step_phase32(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const float last = 0x1.921fb4p+1f;
    double phases[XT_STACK_WORDS];
    const size_t count = xt_min(wanted, XT_STACK_WORDS);
    xt_take_uniforms(source, phases, count);
    finish_phase(NULL, phases, count, draw->dialect);
    for (size_t i = 0; i < count; i++)
        ((float *)out)[i] = (float)xt_lesser(xt_greater(phases[i], -last), last);
    return count;
}

static void prepare_phase32(xt_draw *draw, size_t count) {
    xt_use_fixed_step(draw, step_phase32, 64);
}

const xt_distribution xt_our_phase = {
    .name = "phase",
    .float32 = &(const xt_distribution){.type = XT_FLOAT32, .prepare = prepare_phase32},
    .signature = {XT_SIZE, XT_DTYPE_OF_OUT, XT_NAMED_OUT, XT_NAMED_WORKERS},
    .doc = "Draw uniform angles in [-pi, pi). In float32 they are the float64 ones, rounded.",
    .prepare = xt_prepare_uniform,
    .finish = finish_phase,
};

static void take_little_endian(xt_source *source, uint8_t *out, size_t words, size_t word_size) {
    if (word_size == 4)
        xt_take_u32(source, out, words);
    else
        xt_take_u64(source, out, words);
    for (; xt_big_endian() && words--; out += word_size)
        for (size_t i = 0; i < word_size / 2; i++) {
            uint8_t byte = out[i];
            out[i] = out[word_size - 1 - i];
            out[word_size - 1 - i] = byte;
        }
}

static size_t step_bytes(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    size_t word_size = draw->half_words ? 4 : (size_t)xt_type_of(&source->engine)->word_bits / 8;
    size_t words = xt_min(wanted, 8 * XT_LONG_STEP) / word_size;
    if (words) {
        take_little_endian(source, out, words, word_size);
        return words * word_size;
    }
    uint8_t last[8];
    take_little_endian(source, last, 1, word_size);
    memcpy(out, last, wanted);
    return wanted;
}

static void prepare_bytes(xt_draw *draw, size_t count) { xt_use_fixed_step(draw, step_bytes, 8); }

static void prepare_u32_bytes(xt_draw *draw, size_t count) {
    prepare_bytes(draw, count);
    draw->half_words = true;
}

const xt_distribution xt_our_bytes = {.type = XT_UINT8, .prepare = prepare_bytes};
const xt_distribution xt_u32_bytes = {.type = XT_UINT8, .prepare = prepare_u32_bytes};
