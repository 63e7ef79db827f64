/* `--verify` for a kernel, which cannot call the Python that verifies the other hosts.
 *
 * We draw on the program's generator, into memory of our own. PyTorch then fills the tensor, from a
 * twin that has the state which we found. So no other thread's draw can come between the two. */
#include "generator.h"

#include "python/call/verified_call.h"
#include "shared_words.h"
#include "tensors.h"

#define TWINS XT_COUNT(xt_torch.twins)

/* A thread never waits for a twin, since the one that has it may be waiting for the GIL. */
static size_t twin_users[TWINS];

/* Returns TWINS if all are in use. */
static size_t take_twin(void) {
    size_t twin = 0;
    while (twin < TWINS && XT_EXCHANGE(twin_users[twin], 1))
        twin++;
    return twin;
}

typedef struct {
    const TorchCall *call;
    size_t twin;
    StateChange *change; /* our values follow it, in the same allocation */
    bool is_in_host;
} Comparison;

static void report(const TorchCall *call, const char *what, const char *ours, const char *hosts) {
    static const char *const DTYPES[XT_T_DTYPES] = {
        "float32", "float64", "bfloat16", "float16", "bool",   "uint8", "int8",
        "int16",   "int32",   "int64",    "uint16",  "uint32", "uint64"};
    char text[800];
    snprintf(text, sizeof text,
             "xotwist differs from the host in %s, on a tensor of %zu torch.%s\n  in %s\n"
             "  xotwist:  %s\n  the host: %s\n  %s, %s",
             xt_torch.hooks[call->stub].title, call->tensor.count, DTYPES[call->tensor.dtype], what,
             ours, hosts, xt_verification.releases, xt_torch.release);
    count_verdict("differed", "");
    xt_keep_difference(xt_verification.ledger, text);
}

static void end_comparison(const Comparison *comparison) {
    if (comparison->is_in_host)
        report(comparison->call, "the outcome", "a tensor", "raised an error");
    if (comparison->twin < TWINS)
        XT_PUBLISH_LAST(twin_users[comparison->twin], 0);
    free(comparison->change);
}

enum { TEXT_BYTES = 80 };

static void show_item(char *text, xt_dtype dtype, const char *item) {
    if (dtype == XT_T_FLOAT64)
        snprintf(text, TEXT_BYTES, "%.17g", *(const double *)item);
    else if (dtype == XT_T_FLOAT32)
        snprintf(text, TEXT_BYTES, "%.9g", *(const float *)item);
    else if (dtype == XT_T_INT64)
        snprintf(text, TEXT_BYTES, "%lld", (long long)*(const int64_t *)item);
    else
        for (size_t i = 0; i < xt_size_of(dtype); i++)
            text +=
                snprintf(text, TEXT_BYTES / 4, "%s %02x", i ? "" : "the bytes", (uint8_t)item[i]);
}

static void show_state(char *text, const TorchState *state) {
    uint64_t digest = 0;
    for (size_t i = 0; i < XT_MT_WORDS; i++)
        digest = xt_splitmix64(digest ^ state->block[i]);
    snprintf(text, TEXT_BYTES, "words %016llx, at %u, spare %.17g", (unsigned long long)digest,
             state->next, state->has_spare ? state->spare : NAN);
}

static bool are_equal(const TorchState *one, const TorchState *other) {
    return one->left == other->left && one->next == other->next &&
           memcmp(one->block, other->block, sizeof one->block) == 0 &&
           one->has_spare == other->has_spare && (!one->has_spare || one->spare == other->spare);
}

static void compare(const TorchCall *call, const TorchState *hosts_state) {
    const xt_tensor *tensor = &call->tensor;
    const size_t size = xt_size_of(tensor->dtype);
    char what[TEXT_BYTES], ours[TEXT_BYTES], hosts[TEXT_BYTES];
    if (memcmp(call->out, tensor->data, bytes_of(tensor)) != 0) {
        size_t at = 0;
        while (at + size < bytes_of(tensor) && memcmp(call->out + at, tensor->data + at, size) == 0)
            at += size;
        snprintf(what, TEXT_BYTES, "the result at item %zu", at / size);
        show_item(ours, tensor->dtype, call->out + at);
        show_item(hosts, tensor->dtype, tensor->data + at);
        report(call, what, ours, hosts);
    } else if (!are_equal(&call->change->after, hosts_state)) {
        show_state(ours, &call->change->after);
        show_state(hosts, hosts_state);
        report(call, "the final state", ours, hosts);
    } else {
        count_verdict("equal", "");
    }
}

Refusal run_and_verify(TorchCall *call) {
    Comparison comparison ON_LEAVING(end_comparison) = {
        call, take_twin(), malloc(sizeof(StateChange) + bytes_of(&call->tensor)), false};
    const bool can_compare = comparison.twin < TWINS && comparison.change;
    if (can_compare) {
        call->change = comparison.change;
        call->out = (char *)(comparison.change + 1);
    }
    const Refusal refusal = run_operator(call);
    if (!refusal && can_compare) {
        TorchGenerator *twin = xt_torch.twins[comparison.twin];
        twin->state = call->change->before;
        comparison.is_in_host = true;
        call_own_kernel(call, &(OptionalGenerator){twin, true});
        comparison.is_in_host = false;
        compare(call, &twin->state);
    } else if (!refusal) {
        count_verdict("PyTorch's operators",
                      "too many threads drew at once, or there was no memory for a copy");
    }
    return refusal;
}
