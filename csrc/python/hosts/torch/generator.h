/* Draws on the Twister inside one of PyTorch's CPU generators, under that generator's own mutex.
 *
 * PyTorch waits for the mutex while it holds the GIL. So whoever holds the mutex must not wait for
 * the GIL. A fill therefore runs to its end without answering signals, as PyTorch's own do. */
#ifndef XT_TORCH_GENERATOR_H
#define XT_TORCH_GENERATOR_H
#include "python/call/native.h"

#include "call.h"
#include "fill/fill.h"
#include "fill/threads.h"

typedef struct {
    uint64_t seed;
    int32_t left; /* one more than the unread words */
    bool is_seeded;
    uint32_t next, block[XT_MT_WORDS];
    uint32_t padding;
    uint64_t float_spare; /* which none of our operators uses */
    double spare;
    bool has_spare;
} TorchState;

/* CPUGeneratorImpl, as the C++ libraries of Linux and macOS lay it out. _hosts/torch/layout.py
 * proves that. */
struct TorchGenerator {
    const void *class_table;
    uint64_t references;
    xt_mutex mutex;
    int8_t device_type, device_index;
    uint64_t dispatch_keys;
    void *python_object;
    TorchState state;
};

struct StateChange {
    TorchState before, after;
};

typedef void TorchWork(const TorchCall *call, xt_source *source, const void *context);

/* It refuses a state that only set_state can make. */
Refusal run_on_generator(const TorchCall *call, TorchWork *work, const void *context);

extern PyMethodDef torch_generator_functions[];

#endif
