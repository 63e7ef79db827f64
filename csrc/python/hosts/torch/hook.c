/* Our kernels, which stand in the place of PyTorch's own.
 *
 * Below its dispatcher and its checks of the arguments, PyTorch calls each CPU kernel through a
 * variable that it exports. We swap that pointer. Our kernels are plain functions that are never
 * freed, so a thread may be in one, or about to enter it, while another swaps it out. */
#include "generator.h"

#include "python/call/method.h"
#include "shared_words.h"
#include "tensors.h"

xt_torch_parts xt_torch;

static const char *const REFUSAL_WORDS[REFUSALS] = {
    [NOT_PROVEN] = "the self-check withdrew this operator",
    [OTHER_ROUNDING_MODE] = "the processor is not set to round to nearest",
    [OTHER_GENERATOR] = "the generator is of a kind that has no fast path",
    [ODD_STATE] = "the generator was set to a state that PyTorch never reaches itself",
    [OTHER_DTYPE] = "a tensor has a dtype that has no fast path",
    [NO_ELEMENTS] = "a tensor is empty, misaligned, or has no memory on the CPU",
    [HAS_GAPS] = "the elements of a tensor have gaps between them in memory, or overlap",
    [OUT_OF_ORDER] = "a tensor is not contiguous",
    [ODD_PARAMETERS] = "the parameters are invalid or extreme",
    [ODD_CHANCES] = "the probabilities are invalid or extreme",
    [OTHER_SHAPE] = "the probabilities have another shape than the result",
    [SHARED_MEMORY] = "the probabilities overlap the result in memory",
    [NO_MEMORY] = "there was no memory for a table",
};

/* The kernels' signatures. The name of each variable spells its own, so a release that changes one
 * lacks that name. */
typedef void NoParameter(void *target, OptionalGenerator *);
typedef void OneReal(void *target, double, OptionalGenerator *);
typedef void TwoReals(void *target, double, double, OptionalGenerator *);
typedef void RangeAndBase(void *target, uint64_t, int64_t, OptionalGenerator *);
typedef void Chances(void *target, void *chances, OptionalGenerator *);
typedef void ChancesAndCount(void *target, void *chances, int64_t, OptionalGenerator *);

void call_own_kernel(const TorchCall *call, OptionalGenerator *generator) {
    void *kernel = xt_torch.hooks[call->stub].own_kernel;
    switch (call->stub) {
    case XT_STUB_UNIFORM:
    case XT_STUB_NORMAL:
        ((TwoReals *)kernel)(call->target, call->first.real, call->second.real, generator);
        break;
    case XT_STUB_EXPONENTIAL:
    case XT_STUB_BERNOULLI_SCALAR:
        ((OneReal *)kernel)(call->target, call->first.real, generator);
        break;
    case XT_STUB_BERNOULLI_TENSOR:
        ((Chances *)kernel)(call->target, call->chances, generator);
        break;
    case XT_STUB_RANDOM:
        ((NoParameter *)kernel)(call->target, generator);
        break;
    case XT_STUB_RANDOM_FROM_TO:
        ((RangeAndBase *)kernel)(call->target, call->first.bits, call->second.whole, generator);
        break;
    default:
        ((ChancesAndCount *)kernel)(call->target, call->chances, call->first.whole, generator);
    }
}

static void *tensor_to_fill(const TorchCall *call) {
    const bool has_iterator = call->stub == XT_STUB_UNIFORM || call->stub == XT_STUB_EXPONENTIAL ||
                              call->stub == XT_STUB_RANDOM || call->stub == XT_STUB_RANDOM_FROM_TO;
    return has_iterator ? xt_torch.call.output_of(call->target, 0) : call->target;
}

static Refusal try_to_draw(TorchCall *call, bool is_verified) {
    if (call->variant < 0)
        return NOT_PROVEN;
    if (!xt_rounds_to_nearest())
        return OTHER_ROUNDING_MODE;
    if (call->generator->class_table != xt_torch.generator_class)
        return OTHER_GENERATOR;
    const Refusal refusal = read_tensor(tensor_to_fill(call), true, &call->tensor);
    if (refusal)
        return refusal;
    call->out = call->tensor.data;
    return is_verified ? run_and_verify(call) : run_operator(call);
}

/* A mangled name omits the return type, so the self-check compares what the functions gave. */
static bool watch(const TorchCall *call) {
    void *handle = tensor_to_fill(call);
    xt_tensor *seen = &xt_torch.trial.seen;
    return *(void **)handle == seen->identity && !read_tensor(handle, true, seen) &&
           !read_tensor(handle, false, seen) && have_same_shape(handle, handle);
}

static XT_NOINLINE void serve_trial(TorchCall *call) {
    call->variant = xt_torch.trial.variant;
    const bool is_watching = call->variant == XT_TORCH_WATCHING;
    xt_torch.trial.was_taken = is_watching ? watch(call) : !try_to_draw(call, false);
    if (is_watching || !xt_torch.trial.was_taken)
        call_own_kernel(call, call->given_generator);
}

typedef struct {
    xt_torch_stub stub;
    Refusal refusal;
    Stopwatch stopwatch;
} Timing;

static void stop_timing(const Timing *timing) {
    if (!timing->stopwatch.start)
        return;
    const Label label = label_of(xt_torch.hooks[timing->stub].title, "", "");
    stop_stopwatch(&timing->stopwatch, &label, XT_BY_BUILT_IN);
    if (timing->refusal)
        count_in_profiles(label.title, REFUSAL_WORDS[timing->refusal], "");
}

static XT_NOINLINE void serve_observed(TorchCall *call) {
    Timing timing ON_LEAVING(stop_timing) = {.stub = call->stub};
    /* The title comes only once the hook has found its slot. */
    if (is_profiled() && xt_torch.hooks[call->stub].title)
        timing.stopwatch = start_stopwatch(false); /* a kernel never waits for the GIL */
    if (is_host_only() || (timing.refusal = try_to_draw(call, is_verified())))
        call_own_kernel(call, call->given_generator);
}

XT_INLINE void serve(TorchCall *call) {
    const OptionalGenerator *given = call->given_generator;
    call->generator =
        given->is_given && given->generator ? given->generator : xt_torch.default_generator;
    call->variant = xt_torch.hooks[call->stub].variant;
    if (XT_UNLIKELY(call->generator == xt_torch.trial.generator))
        serve_trial(call);
    else if (XT_UNLIKELY(detours))
        serve_observed(call);
    else if (try_to_draw(call, false))
        call_own_kernel(call, call->given_generator);
}

#define SERVE(...) serve(&(TorchCall){__VA_ARGS__, .given_generator = generator})

static void uniform(void *iterator, double low, double high, OptionalGenerator *generator) {
    SERVE(XT_STUB_UNIFORM, iterator, .first.real = low, .second.real = high);
}

static void normal(void *tensor, double mean, double deviation, OptionalGenerator *generator) {
    SERVE(XT_STUB_NORMAL, tensor, .first.real = mean, .second.real = deviation);
}

static void exponential(void *iterator, double rate, OptionalGenerator *generator) {
    SERVE(XT_STUB_EXPONENTIAL, iterator, .first.real = rate);
}

static void bernoulli_scalar(void *tensor, double chance, OptionalGenerator *generator) {
    SERVE(XT_STUB_BERNOULLI_SCALAR, tensor, .first.real = chance);
}

static void bernoulli_tensor(void *tensor, void *chances, OptionalGenerator *generator) {
    SERVE(XT_STUB_BERNOULLI_TENSOR, tensor, chances);
}

static void random_of_dtype(void *iterator, OptionalGenerator *generator) {
    SERVE(XT_STUB_RANDOM, iterator);
}

static void random_from_to(void *iterator, uint64_t range, int64_t low,
                           OptionalGenerator *generator) {
    SERVE(XT_STUB_RANDOM_FROM_TO, iterator, .first.bits = range, .second.whole = low);
}

static void multinomial(void *tensor, void *weights, int64_t samples,
                        OptionalGenerator *generator) {
    SERVE(XT_STUB_MULTINOMIAL, tensor, weights, .first.whole = samples);
}

/* It leaves alone a kernel that someone else has put there since. */
static void replace(void **variable, void *old, void *replacement) {
    if (variable && *variable == old)
        XT_PUBLISH_LAST(*(size_t *)variable, (size_t)replacement);
}

void xt_swap_torch_kernel(xt_torch_stub stub, bool to_ours) {
    static void *const OURS[XT_STUBS] = {
        [XT_STUB_UNIFORM] = (void *)uniform,
        [XT_STUB_NORMAL] = (void *)normal,
        [XT_STUB_EXPONENTIAL] = (void *)exponential,
        [XT_STUB_BERNOULLI_SCALAR] = (void *)bernoulli_scalar,
        [XT_STUB_BERNOULLI_TENSOR] = (void *)bernoulli_tensor,
        [XT_STUB_RANDOM] = (void *)random_of_dtype,
        [XT_STUB_RANDOM_FROM_TO] = (void *)random_from_to,
        [XT_STUB_MULTINOMIAL] = (void *)multinomial,
    };
    const xt_torch_hook *hook = &xt_torch.hooks[stub];
    void *old = to_ours ? hook->own_kernel : OURS[stub];
    void *replacement = to_ours ? OURS[stub] : hook->own_kernel;
    if (!hook->slot)
        return;
    replace(hook->slot, old, replacement);
    replace(hook->cache, old, replacement);
}
