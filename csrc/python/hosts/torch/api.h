/* What the hook needs of PyTorch. _hosts/torch/ finds and proves each part, and writes it here. */
#ifndef XT_PYTHON_TORCH_API_H
#define XT_PYTHON_TORCH_API_H
#include "common.h"

/* PyTorch's dispatch stubs, in the order of _hosts/torch/operators.py. */
typedef enum {
    XT_STUB_UNIFORM,
    XT_STUB_NORMAL,
    XT_STUB_EXPONENTIAL,
    XT_STUB_BERNOULLI_SCALAR,
    XT_STUB_BERNOULLI_TENSOR,
    XT_STUB_RANDOM,
    XT_STUB_RANDOM_FROM_TO,
    XT_STUB_MULTINOMIAL,
    XT_STUBS
} xt_torch_stub;

/* In the place of a variant. */
enum { XT_TORCH_WITHDRAWN = -1, XT_TORCH_WATCHING = -2 };

typedef struct {
    void **slot;  /* the variable from which the stub takes its kernel, or NULL */
    void **cache; /* where the stub may keep a copy of that, or NULL */
    void *own_kernel;
    int variant;
    const char *title;
} xt_torch_hook;

typedef struct {
    const void *identity; /* its `_cdata` */
    char *data;
    size_t count;
    int dtype; /* an xt_dtype */
    bool is_contiguous;
} xt_tensor;

/* Functions that libtorch_cpu exports. output_of takes a TensorIterator. Those from get_dtype on
 * take the address of an at::Tensor, and return 0 for success. */
typedef struct {
    void *(*output_of)(void *iterator, int64_t index);
    int (*get_num_threads)(void);
    int32_t (*get_dtype)(void *tensor, int32_t *code);
    int32_t (*get_device_type)(void *tensor, int32_t *code);
    int32_t (*get_numel)(void *tensor, int64_t *count);
    int32_t (*get_storage_size)(void *tensor, int64_t *bytes);
    int32_t (*get_dim)(void *tensor, int64_t *axes);
    int32_t (*get_sizes)(void *tensor, int64_t **lengths);
    int32_t (*get_strides)(void *tensor, int64_t **strides);
    int32_t (*is_contiguous)(void *tensor, bool *answer);
    int32_t (*get_data_ptr)(void *tensor, void **data);
    int32_t (*get_const_data_ptr)(void *tensor, void **data); /* which copies no lazy clone */
} xt_torch_functions;

typedef struct {
    xt_torch_hook hooks[XT_STUBS];
    xt_torch_functions call;
    uint8_t dtype_by_code[64]; /* XT_T_DTYPES for those that we do not draw */
    int32_t cpu_code;
    const char *release;

    /* Each generator is given by its `_cdata`. */
    const void *generator_class;
    void *default_generator;
    void *twins[8]; /* on which `--verify` repeats a call, in that many threads at once */

    /* The self-check's calls, which are known by their generator. No other call sees them. */
    struct {
        void *generator;
        int variant;
        bool was_taken;
        xt_tensor seen; /* while watching: the identity to wait for, and then what was read */
    } trial;
} xt_torch_parts;

extern xt_torch_parts xt_torch;

/* Looks in a loaded library and in those that it links to. It returns NULL for a missing name. */
void *xt_find_torch_symbol(const char *library, const char *name);

/* Puts our kernel in the hook's slot, or PyTorch's own back. Other threads may be drawing. */
void xt_swap_torch_kernel(xt_torch_stub stub, bool to_ours);

#endif
