/* The engines' own integers: below and bit. */
#include "below.h"
#include "table.h"

static void scale_below(const xt_column *bounds, void *out, size_t count, xt_dialect dialect) {
    const xt_column n = *bounds;
    const int64_t only = n.at->whole;
    xt_number *values = out;
    for (size_t i = 0; n.stride && i < count; i++)
        values[i].whole = xt_below(values[i].real, n.at[i].whole);
    for (size_t i = 0; !n.stride && i < count; i++)
        values[i].whole = xt_below(values[i].real, only);
}

const xt_distribution xt_our_below = {
    .name = "below",
    .signature = {{"n", XT_REQUIRED},
                  {"size", XT_NONE, .passing = XT_BY_NAME, .role = XT_ROLE_SIZE},
                  XT_NAMED_OUT,
                  XT_NAMED_WORKERS},
    .doc = "Draw integers from 0 to n - 1, as floor(n * uniform), for n up to 2**32.",
    .type = XT_INT64,
    .parameter_count = 1,
    .limits = {{.low.whole = 1,
                .high.whole = INT64_C(1) << 32,
                .whole = true,
                .text = "from 1 to 2**32 (Generator.integers takes more)"}},
    .prepare = xt_prepare_uniform,
    .finish = scale_below,
};

static size_t step_bit(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_buffer buffer;
    const size_t count = xt_draw_ahead(source, &buffer, wanted, XT_WHOLE_WORDS);
    const uint64_t *words = buffer.words;
    for (size_t i = 0; i < count; i++)
        ((uint64_t *)out)[i] = words[i] >> 63;
    xt_close_buffer(&buffer);
    return count;
}

static void prepare_bit(xt_draw *draw, size_t count) { xt_use_fixed_step(draw, step_bit, 64); }

const xt_distribution xt_our_bit = {
    .name = "bit",
    .signature = {XT_SIZE, XT_NAMED_OUT, XT_NAMED_WORKERS},
    .doc = "Draw 0 or 1, as int64 in arrays: the top bit of next_u64.",
    .type = XT_INT64,
    .prepare = prepare_bit,
};
