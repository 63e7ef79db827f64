/* Draws on the Twister inside one of PyTorch's CPU generators, under that generator's own mutex.
 *
 * PyTorch waits for the mutex while it holds the GIL. So whoever holds the mutex must not wait for
 * the GIL. A fill therefore runs to its end without answering signals, as PyTorch's own do. */
#ifndef XT_TORCH_GENERATOR_H
#define XT_TORCH_GENERATOR_H
#include "python/call/native.h"

#include "fill/fill.h"
#include "python/call/method.h"

extern const Family torch_family;
extern const Method torch_methods[];
extern PyMethodDef torch_generator_functions[];

/* The family's Locator. It takes only a generator of the C++ class whose layout was proved. */
bool in_torch_generator(Call *call);

/* No more than torch.get_num_threads(). False means that an exception is set. */
bool choose_torch_workers(const xt_draw *draw, size_t count, xt_workers *workers);

typedef void TorchWork(xt_source *source, void *context);

/* Returns a new reference to `result`, or PASS if the state is one that only set_state can make. */
PyObject *run_on_generator(Call *call, TorchWork *work, void *context, bool is_brief,
                           PyObject *result);

#endif
