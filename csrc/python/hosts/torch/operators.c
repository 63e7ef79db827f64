/* PyTorch's random operators, as methods of its generator. Each has the name of its overload. */
#include "generator.h"

#include "fill/shuffle.h"
#include "samplers/torch/draws.h"
#include "tensors.h"

enum { SELF, FIRST, SECOND }; /* the arguments */

static void finish_job(xt_source *source, void *context) {
    for (xt_job *job = context; job->done < job->total;)
        job->done += job->advance(job, source);
}

static PyObject *fill_tensor(Call *call, const xt_draw *draw, const Tensor *tensor) {
    xt_workers workers;
    xt_fill fill;
    if (!choose_torch_workers(draw, tensor->count, &workers))
        return NULL;
    xt_start_fill(&fill, draw, NULL, tensor->data, tensor->count, workers);
    return run_on_generator(call, finish_job, &fill.job, fill.job.brief, call->arg[SELF]);
}

static bool read_real_within(Call *call, int place, double missing, double low, double high,
                             double *value) {
    PyObject *given = call->arg[place];
    *value = !given ? missing : PyFloat_CheckExact(given) ? PyFloat_AS_DOUBLE(given) : NAN;
    return expect_argument(call, place, *value >= low && *value <= high);
}

/* In older releases the 16-bit floats had formulas of their own. The second half of a method's
 * variants leaves them to PyTorch. */
static bool read_floating_tensor(Call *call, int variants, Tensor *tensor) {
    return read_tensor(call, SELF, tensor) &&
           expect_argument(call, SELF,
                           xt_is_floating(tensor->dtype) &&
                               (call->binding->variant < variants || !xt_is_half(tensor->dtype)));
}

/* Well within the dtype, so that no difference overflows. */
static double largest_parameter(xt_dtype dtype) {
    return dtype == XT_T_FLOAT64 ? 1e300 : dtype == XT_T_FLOAT16 ? 32000 : 1e38;
}

static PyObject *uniform(Call *call) {
    Tensor tensor;
    double low, high;
    xt_draw draw;
    if (!read_floating_tensor(call, XT_UNIFORM_VARIANTS, &tensor))
        return PASS;
    const double most = largest_parameter(tensor.dtype);
    if (!read_real_within(call, FIRST, 0, -most, most, &low) ||
        !read_real_within(call, SECOND, 1, low, most, &high))
        return PASS;
    xt_prepare_torch_uniform(&draw, tensor.dtype, low, high, call->binding->variant);
    return fill_tensor(call, &draw, &tensor);
}

typedef struct {
    xt_fill whole_groups;
    size_t skipped_words;
    char *last_group; /* or NULL */
} Normals;

static void make_normals(xt_source *source, void *context) {
    Normals *normals = context;
    uint32_t skipped[2 * XT_NORMAL_GROUP];
    finish_job(source, &normals->whole_groups.job);
    xt_take_u32(source, skipped, normals->skipped_words);
    if (normals->last_group)
        xt_fill_all(source, normals->whole_groups.draw, normals->last_group, 1);
}

/* After the whole groups, PyTorch makes the last 16 values again. In float32 and float64 it has
 * drawn a uniform for every element by then. */
static PyObject *normal(Call *call) {
    Tensor tensor;
    double mean, deviation;
    xt_draw draw;
    xt_workers workers;
    if (!read_floating_tensor(call, XT_NORMAL_VARIANTS, &tensor) ||
        !expect(call, NOT_CONTIGUOUS, SELF, tensor.is_contiguous))
        return PASS;
    const double most = largest_parameter(tensor.dtype);
    if (!read_real_within(call, FIRST, 0, -most, most, &mean) ||
        !read_real_within(call, SECOND, 1, 0, most, &deviation))
        return PASS;
    xt_prepare_torch_normal(&draw, tensor.dtype, mean, deviation,
                            call->binding->variant % XT_NORMAL_VARIANTS);
    const size_t size = xt_size_of(tensor.dtype), rest = tensor.count % XT_NORMAL_GROUP;
    Normals normals = {.skipped_words = xt_is_half(tensor.dtype) ? 0 : rest * size / 4,
                       .last_group =
                           rest ? tensor.data + (tensor.count - XT_NORMAL_GROUP) * size : NULL};
    if (!choose_torch_workers(&draw, tensor.count / XT_NORMAL_GROUP, &workers))
        return NULL;
    xt_start_fill(&normals.whole_groups, &draw, NULL, tensor.data, tensor.count / XT_NORMAL_GROUP,
                  workers);
    return run_on_generator(call, make_normals, &normals, normals.whole_groups.job.brief,
                            call->arg[SELF]);
}

/* The limits of the rate keep every value far from overflow and underflow in a double. */
static PyObject *exponential(Call *call) {
    Tensor tensor;
    double rate;
    xt_draw draw;
    if (!read_floating_tensor(call, 1, &tensor) ||
        !read_real_within(call, FIRST, 1, 1e-200, 1e200, &rate))
        return PASS;
    xt_prepare_torch_exponential(&draw, tensor.dtype, rate);
    return fill_tensor(call, &draw, &tensor);
}

static bool read_common_tensor(Call *call, Tensor *tensor) {
    return read_tensor(call, SELF, tensor) &&
           expect_argument(call, SELF, tensor->dtype < XT_T_UINT16);
}

static PyObject *bernoulli_by_number(Call *call) {
    Tensor tensor;
    double p;
    xt_draw draw;
    if (!read_common_tensor(call, &tensor) || !read_real_within(call, FIRST, 0.5, 0, 1, &p))
        return PASS;
    xt_prepare_torch_bernoulli(&draw, tensor.dtype, p);
    return fill_tensor(call, &draw, &tensor);
}

static bool are_apart_or_the_same(const Tensor *a, const Tensor *b) {
    const size_t size = xt_size_of(a->dtype), other_size = xt_size_of(b->dtype);
    return a->data + a->count * size <= b->data || b->data + b->count * other_size <= a->data ||
           (a->data == b->data && a->dtype == b->dtype);
}

static PyObject *bernoulli_by_tensor(Call *call) {
    Tensor tensor, p;
    xt_draw draw;
    if (!read_common_tensor(call, &tensor) || !read_tensor(call, FIRST, &p) ||
        !expect_argument(call, FIRST, xt_is_floating(p.dtype)) ||
        !expect(call, NOT_CONTIGUOUS, tensor.is_contiguous ? FIRST : SELF,
                tensor.is_contiguous && p.is_contiguous) ||
        !expect(call, UNUSUAL_SHAPES, NO_PLACE,
                have_same_shape(call->arg[SELF], call->arg[FIRST])) ||
        !expect(call, OVERLAP, SELF, are_apart_or_the_same(&tensor, &p)) ||
        !expect(call, UNUSUAL_VALUES, FIRST, xt_are_chances(p.dtype, p.data, p.count)))
        return PASS;
    xt_prepare_torch_bernoullis(&draw, tensor.dtype, tensor.data, p.dtype, p.data);
    return fill_tensor(call, &draw, &tensor);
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
    [XT_T_INT64] = {INT64_MIN + 1, INT64_MAX}, /* the whole range has a formula of its own */
    [XT_T_UINT16] = {0, UINT16_MAX},
    [XT_T_UINT32] = {0, UINT32_MAX},
    [XT_T_UINT64] = {0, INT64_MAX},
};

static PyObject *random_of_dtype(Call *call) {
    Tensor tensor;
    xt_draw draw;
    if (!read_common_tensor(call, &tensor))
        return PASS;
    xt_prepare_torch_integers(&draw, tensor.dtype, 0, (uint64_t)INTEGERS[tensor.dtype].most + 1,
                              xt_size_of(tensor.dtype) == 8);
    return fill_tensor(call, &draw, &tensor);
}

/* From this range on, PyTorch takes two words for a value. */
#define LEAST_WIDE_RANGE (1 << 28)

/* An end of None means the dtype's largest integer, included. */
static PyObject *random_in_range(Call *call, int64_t low, int end_place) {
    Tensor tensor;
    xt_draw draw;
    if (!read_tensor(call, SELF, &tensor))
        return PASS;
    const int64_t most = INTEGERS[tensor.dtype].most;
    int64_t end = most;
    const bool has_end = !absent(call->arg[end_place]);
    if (!expect_argument(call, end_place,
                         has_end ? read_int(call->arg[end_place], &end)
                                 : tensor.dtype != XT_T_UINT64) ||
        !expect(call, UNUSUAL_COMBINATION, NO_PLACE,
                low >= INTEGERS[tensor.dtype].least && low < end && end - 1 <= most))
        return PASS;
    const uint64_t range = (uint64_t)end - (uint64_t)low + !has_end;
    xt_prepare_torch_integers(&draw, tensor.dtype, low, range, range >= LEAST_WIDE_RANGE);
    return fill_tensor(call, &draw, &tensor);
}

static PyObject *random_below(Call *call) { return random_in_range(call, 0, FIRST); }

static PyObject *random_between(Call *call) {
    int64_t low;
    return expect_argument(call, FIRST, read_int(call->arg[FIRST], &low))
               ? random_in_range(call, low, SECOND)
               : PASS;
}

/* PyTorch shuffles from the front, which is our shuffle on the items in reverse. The shuffle is
 * bound by memory, so it uses 32-bit indices. Widening them overwrites only those already read. */
static void make_permutation(xt_source *source, void *context) {
    const Tensor *tensor = context;
    const size_t count = tensor->count;
    uint32_t *items = (uint32_t *)tensor->data + (tensor->dtype == XT_T_INT64 ? count : 0);
    for (uint32_t i = 0; i < count; i++)
        items[i] = i;
    xt_shuffle shuffle = {.rule = XT_PARTNER_REMAINDER,
                          .items = (char *)(items + count - 1),
                          .length = count,
                          .item_size = 4,
                          .stride = -4};
    xt_shuffle_lanes_together(&shuffle, count - 1);
    finish_job(source, &shuffle.job);
    for (size_t i = 0; tensor->dtype == XT_T_INT64 && i < count; i++)
        ((int64_t *)tensor->data)[i] = items[i];
}

static PyObject *randperm(Call *call) {
    enum { N, OUT, MOST = 1 << 27 }; /* from 2^32 / 20 on, PyTorch has another algorithm */
    Tensor tensor;
    int64_t count;
    if (!read_tensor(call, OUT, &tensor) ||
        !expect_argument(call, OUT,
                         (tensor.dtype == XT_T_INT64 || tensor.dtype == XT_T_INT32) &&
                             read_int(call->arg[N], &count) && (size_t)count == tensor.count &&
                             has_one_axis(call->arg[OUT])) ||
        !expect(call, TOO_LARGE, N, tensor.count <= MOST))
        return PASS;
    return run_on_generator(call, make_permutation, &tensor, tensor.count <= 1024, call->arg[OUT]);
}

#define TENSOR {"tensor", XT_REQUIRED}

/* In the examples, t(dtype) is a new tensor. The 16-bit floats are `half` and `bfloat`. */
const Method torch_methods[] = {
    {&torch_family, "uniform_", uniform,
     SIGNATURE(TENSOR, {"from", XT_REAL(0.0)}, {"to", XT_REAL(1.0)}),
     .later_variants = 2 * XT_UNIFORM_VARIANTS - 1,
     .examples =
         "t(float32), -1.3, 4.1; t(float64), -1.3, 4.1; t(float32); t(bfloat), -1.3, 4.1; "
         "t(float32), 1.0, 1.000001; t(float64), 1.0, 1 + 1e-15; t(half), -1e-7, 0.0; "
         "t(half), above(1 + 2**-11), above(1 + 5 * 2**-11); t(float32, turned=True); "
         "t(any_float, 19), -sweep(1e-9, 1e4), sweep(1e-9, 1e4); t(float32, sweep(16, 10**5))"},
    {&torch_family, "normal_", normal,
     SIGNATURE(TENSOR, {"mean", XT_REAL(0.0)}, {"std", XT_REAL(1.0)}),
     .later_variants = 2 * XT_NORMAL_VARIANTS - 1,
     .examples =
         "t(float32); t(float32, 4800), 1.3, 3.1; t(float32, 16); t(float64), 1.3, 3.1; "
         "t(bfloat), 1.3, 3.1; t(half), 1.3, 3.1; t(half), 0.0, 1e-5; "
         "t(any_float, 19), -sweep(1e-9, 1e4), sweep(1e-9, 1e4); t(float32, sweep(16, 10**5))"},
    {&torch_family, "exponential_", exponential, SIGNATURE(TENSOR, {"lambd", XT_REAL(1.0)}),
     .later_variants = 1,
     .examples = "t(float32); t(float64), 3.1; t(bfloat), 3.1; t(half, 30000), 3.1; "
                 "t(float32, turned=True), 0.3; t(any_float, 19), sweep(1e-30, 1e30); t(float32, "
                 "sweep(16, 10**5))"},
    {&torch_family, "bernoulli_.float", bernoulli_by_number, SIGNATURE(TENSOR, {"p", XT_REAL(0.5)}),
     .examples = "t(float32), 0.9; t(float64); t(bool), 0.3; t(bfloat16), 1.0; t(int64), 0.0; "
                 "t(float16, turned=True), 0.3; t(any_dtype, 99), 1 / (1 + sweep(1e-9, 1e9)); "
                 "t(float32, sweep(16, 10**5))"},
    {&torch_family, "bernoulli_.Tensor", bernoulli_by_tensor, SIGNATURE(TENSOR, {"p", XT_REQUIRED}),
     .examples =
         "t(float32), chances(float32); t(bool), chances(float64); t(int64), chances(float16); "
         "t(bfloat16), chances(bfloat16); t(any_dtype, n := sweep(16, 10**4)), chances(any_float, "
         "n)"},
    {&torch_family, "random_", random_of_dtype, SIGNATURE(TENSOR),
     .examples = "t(float32); t(float64); t(bfloat16); t(float16); t(bool); t(uint8); t(int8); "
                 "t(int16); t(int32); t(int64); t(any_dtype, sweep(16, 10**5))"},
    {&torch_family, "random_.to", random_below, SIGNATURE(TENSOR, {"to", XT_REQUIRED}),
     .examples = "t(int64), 1000; t(float32), 7; t(int32), 2**28 - 1; t(int32), 2**28; t(int64, "
                 "19), sweep(1, 10**18)"},
    {&torch_family, "random_.from", random_between,
     SIGNATURE(TENSOR, {"from", XT_REQUIRED}, {"to", XT_REQUIRED}),
     .examples =
         "t(int64), -5, 1000; t(int64), 0, 2**28 - 1; t(int64), 0, 2**28; t(int64), -9, None; "
         "t(float64), -5, 2**53; t(float32), -5, None; t(bfloat16), -9, 200; t(float16), 3, 4; "
         "t(int8, turned=True), -128, 128; t(bool), 0, 2; t(uint16), 3, 60000; t(uint32), 3, "
         "2**32; "
         "t(int64, 19), -sweep(1, 10**18), sweep(1, 10**18); t(int64, sweep(16, 10**5)), 3, 1000"},
    {&torch_family, "randperm.generator_out", randperm,
     SIGNATURE({"n", XT_REQUIRED}, {"out", XT_REQUIRED, .passing = XT_BY_NAME}),
     .examples = "16, out=t(int64, 16); 999, out=t(int32, 999); 5000, out=t(int64, 5000); "
                 "(n := sweep(16, 10**5)), out=t(int64, n)"},
    {0},
};
