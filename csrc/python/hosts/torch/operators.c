/* What each kernel takes, and how it draws. _hosts/torch/operators.py has their self-checks. */
#include "generator.h"

#include "python/call/workers.h"
#include "samplers/torch/draws.h"
#include "tensors.h"

/* No more than torch.get_num_threads(). */
static xt_workers workers_for(const xt_draw *draw, size_t count) {
    if (!xt_is_worth_sharing((double)count * xt_nanoseconds_of(draw)))
        return XT_ONE_WORKER;
    const int most = xt_torch.call.get_num_threads();
    return (xt_workers){most > 1 ? xt_min(count_workers_without_gil(), (size_t)most) : 1, false};
}

static XT_NOINLINE void fill_in_threads(xt_source *source, const xt_draw *draw, void *out,
                                        size_t count) {
    xt_fill fill;
    xt_start_fill(&fill, draw, NULL, out, count, workers_for(draw, count));
    while (fill.job.done < count)
        fill.job.done += fill.job.advance(&fill.job, source);
}

/* A tiny draw is bound by the instruction cache, so it takes the shortest way. */
XT_INLINE void fill(xt_source *source, const xt_draw *draw, void *out, size_t count) {
    enum { NEVER_SHARED = 128 };
    if (count <= NEVER_SHARED)
        xt_fill_all(source, draw, out, count);
    else
        fill_in_threads(source, draw, out, count);
}

static void make_values(const TorchCall *call, xt_source *source, const void *draw) {
    fill(source, draw, call->out, call->tensor.count);
}

static Refusal fill_tensor(const TorchCall *call, const xt_draw *draw) {
    return run_on_generator(call, make_values, draw);
}

static bool is_within(double value, double low, double high) {
    return value >= low && value <= high;
}

/* In older releases the 16-bit floats had formulas of their own. The second half of an operator's
 * variants leaves them to PyTorch. */
static bool takes_floats(const TorchCall *call, xt_dtype dtype, int variants) {
    return xt_is_floating(dtype) && (call->variant < variants || !xt_is_half(dtype));
}

/* In the other dtypes PyTorch draws only ranges of integers. */
static bool is_common(xt_dtype dtype) { return dtype < XT_T_UINT16; }

/* Well within the dtype, so that no difference overflows. */
static double largest_parameter(xt_dtype dtype) {
    return dtype == XT_T_FLOAT64 ? 1e300 : dtype == XT_T_FLOAT16 ? 32000 : 1e38;
}

static Refusal uniform(const TorchCall *call, xt_dtype dtype) {
    const double low = call->first.real, high = call->second.real, most = largest_parameter(dtype);
    xt_draw draw;
    if (!takes_floats(call, dtype, XT_UNIFORM_VARIANTS))
        return OTHER_DTYPE;
    if (!is_within(low, -most, most) || !is_within(high, low, most))
        return ODD_PARAMETERS;
    xt_prepare_torch_uniform(&draw, dtype, low, high, call->variant);
    return fill_tensor(call, &draw);
}

/* After the whole groups, PyTorch makes the last 16 values again. In float32 and float64 it has
 * drawn a uniform for every element by then. */
static void make_groups_of_normals(const TorchCall *call, xt_source *source, const void *draw) {
    const size_t count = call->tensor.count, size = xt_size_of(call->tensor.dtype);
    const size_t rest = count % XT_NORMAL_GROUP;
    uint32_t skipped[2 * XT_NORMAL_GROUP];
    fill(source, draw, call->out, count / XT_NORMAL_GROUP);
    if (!rest)
        return;
    xt_take_u32(source, skipped, xt_is_half(call->tensor.dtype) ? 0 : rest * size / 4);
    fill(source, draw, call->out + (count - XT_NORMAL_GROUP) * size, 1);
}

/* The variants of `normal` go through the formulas for a group twice: first with fused arithmetic
 * in these single normals, and then without. */
static void make_single_normals(const TorchCall *call, xt_source *source, const void *unused) {
    const bool fuses = call->variant % (2 * XT_NORMAL_VARIANTS) < XT_NORMAL_VARIANTS;
    xt_torch_single_normals(source, call->tensor.dtype, call->first.real, call->second.real, fuses,
                            call->out, call->tensor.count);
}

static Refusal normal(const TorchCall *call, xt_dtype dtype) {
    const double mean = call->first.real, deviation = call->second.real;
    const double most = largest_parameter(dtype);
    xt_draw draw;
    if (!takes_floats(call, dtype, 2 * XT_NORMAL_VARIANTS))
        return OTHER_DTYPE;
    if (!call->tensor.is_contiguous)
        return OUT_OF_ORDER;
    if (!is_within(mean, -most, most) || !is_within(deviation, 0, most))
        return ODD_PARAMETERS;
    if (call->tensor.count < XT_NORMAL_GROUP)
        return run_on_generator(call, make_single_normals, NULL);
    xt_prepare_torch_normal(&draw, dtype, mean, deviation, call->variant % XT_NORMAL_VARIANTS);
    return run_on_generator(call, make_groups_of_normals, &draw);
}

/* The limits of the rate keep every value far from overflow and underflow in a double. */
static Refusal exponential(const TorchCall *call, xt_dtype dtype) {
    xt_draw draw;
    if (!takes_floats(call, dtype, 1))
        return OTHER_DTYPE;
    if (!is_within(call->first.real, 1e-200, 1e200))
        return ODD_PARAMETERS;
    xt_prepare_torch_exponential(&draw, dtype, call->first.real);
    return fill_tensor(call, &draw);
}

static Refusal bernoulli_scalar(const TorchCall *call, xt_dtype dtype) {
    xt_draw draw;
    if (!is_common(dtype))
        return OTHER_DTYPE;
    if (!is_within(call->first.real, 0, 1))
        return ODD_PARAMETERS;
    xt_prepare_torch_bernoulli(&draw, dtype, call->first.real);
    return fill_tensor(call, &draw);
}

static Refusal read_chances(const TorchCall *call, xt_tensor *chances) {
    const Refusal refusal = read_tensor(call->chances, false, chances);
    if (refusal)
        return refusal;
    if (!takes_floats(call, chances->dtype, 1))
        return OTHER_DTYPE;
    if (!call->tensor.is_contiguous || !chances->is_contiguous)
        return OUT_OF_ORDER;
    const bool is_in_place = chances->identity == call->tensor.identity;
    return is_in_place || are_apart(&call->tensor, chances) ? NOT_REFUSED : SHARED_MEMORY;
}

static Refusal bernoulli_tensor(const TorchCall *call, xt_dtype dtype) {
    xt_tensor chances;
    xt_draw draw;
    const Refusal refusal = is_common(dtype) ? read_chances(call, &chances) : OTHER_DTYPE;
    if (refusal)
        return refusal;
    if (!have_same_shape(call->target, call->chances))
        return OTHER_SHAPE;
    if (!xt_are_chances(chances.dtype, chances.data, chances.count))
        return ODD_CHANCES;
    xt_prepare_torch_bernoullis(&draw, dtype, call->out, chances.dtype, chances.data);
    return fill_tensor(call, &draw);
}

/* The integers that each dtype holds without a gap. */
static const struct {
    int64_t least, most;
} INTEGERS[XT_T_DTYPES] = {
    [XT_T_FLOAT32] = {-(1 << 24), 1 << 24},
    [XT_T_FLOAT64] = {-(INT64_C(1) << 53), INT64_C(1) << 53},
    [XT_T_BFLOAT16] = {-256, 256},
    [XT_T_FLOAT16] = {-2048, 2048},
    [XT_T_BOOL] = {0, 1},
    [XT_T_UINT8] = {0, UINT8_MAX},
    [XT_T_INT8] = {INT8_MIN, INT8_MAX},
    [XT_T_INT16] = {INT16_MIN, INT16_MAX},
    [XT_T_INT32] = {INT32_MIN, INT32_MAX},
    [XT_T_INT64] = {INT64_MIN, INT64_MAX},
    [XT_T_UINT16] = {0, UINT16_MAX},
    [XT_T_UINT32] = {0, UINT32_MAX},
    [XT_T_UINT64] = {0, INT64_MAX},
};

static Refusal random_of_dtype(const TorchCall *call, xt_dtype dtype) {
    xt_draw draw;
    if (!is_common(dtype))
        return OTHER_DTYPE;
    xt_prepare_torch_integers(&draw, dtype, 0, (uint64_t)INTEGERS[dtype].most + 1,
                              xt_size_of(dtype) == 8);
    return fill_tensor(call, &draw);
}

/* From this range on, PyTorch takes two words for a value. */
#define LEAST_WIDE_RANGE (1 << 28)

static Refusal random_from_to(const TorchCall *call, xt_dtype dtype) {
    const uint64_t range = call->first.bits;
    const int64_t low = call->second.whole, most = INTEGERS[dtype].most;
    xt_draw draw;
    if (range == 0 || low < INTEGERS[dtype].least || low > most ||
        range - 1 > (uint64_t)most - (uint64_t)low)
        return ODD_PARAMETERS;
    xt_prepare_torch_integers(&draw, dtype, low, range, range >= LEAST_WIDE_RANGE);
    return fill_tensor(call, &draw);
}

/* A row of weights gives a row of samples. */
typedef struct {
    xt_tensor weights;
    size_t categories, samples;
    double *sums; /* room for one row's */
} Multinomials;

static void make_multinomials(const TorchCall *call, xt_source *source, const void *context) {
    const Multinomials *all = context;
    const size_t row_bytes = all->categories * xt_size_of(all->weights.dtype);
    for (size_t row = 0; row < all->weights.count / all->categories; row++) {
        xt_draw draw;
        xt_prepare_torch_multinomial(&draw, all->weights.dtype, all->weights.data + row * row_bytes,
                                     all->categories, all->sums, all->samples);
        fill(source, &draw, (int64_t *)call->out + row * all->samples, all->samples);
        if (draw.table)
            xt_release(draw.table);
    }
}

static Refusal multinomial(const TorchCall *call, xt_dtype dtype) {
    Multinomials all = {.samples = call->first.bits};
    Refusal refusal = dtype == XT_T_INT64 ? read_chances(call, &all.weights) : OTHER_DTYPE;
    if (refusal)
        return refusal;
    const size_t rows = all.samples ? call->tensor.count / all.samples : 0;
    if (!rows || rows * all.samples != call->tensor.count || all.weights.count % rows)
        return OTHER_SHAPE;
    all.categories = all.weights.count / rows;
    if (!xt_are_weights(all.weights.dtype, all.weights.data, rows, all.categories))
        return ODD_CHANCES;
    if (!(all.sums = xt_allocate(all.categories * sizeof *all.sums)))
        return NO_MEMORY;
    refusal = run_on_generator(call, make_multinomials, &all);
    xt_release(all.sums);
    return refusal;
}

Refusal run_operator(const TorchCall *call) {
    static Refusal (*const OPERATORS[XT_STUBS])(const TorchCall *, xt_dtype) = {
        [XT_STUB_UNIFORM] = uniform,
        [XT_STUB_NORMAL] = normal,
        [XT_STUB_EXPONENTIAL] = exponential,
        [XT_STUB_BERNOULLI_SCALAR] = bernoulli_scalar,
        [XT_STUB_BERNOULLI_TENSOR] = bernoulli_tensor,
        [XT_STUB_RANDOM] = random_of_dtype,
        [XT_STUB_RANDOM_FROM_TO] = random_from_to,
        [XT_STUB_MULTINOMIAL] = multinomial,
    };
    return OPERATORS[call->stub](call, call->tensor.dtype);
}
