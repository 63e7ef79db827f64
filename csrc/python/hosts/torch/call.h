/* One call of a kernel of PyTorch's. It may come from any thread, with or without the GIL, so
 * nothing on its way calls Python. */
#ifndef XT_TORCH_CALL_H
#define XT_TORCH_CALL_H
#include "api.h"
#include "samplers/torch/dtypes.h"

typedef struct TorchGenerator TorchGenerator;
typedef struct StateChange StateChange;

/* std::optional<at::Generator>. C++ passes it by address, and the caller destroys it. */
typedef struct {
    TorchGenerator *generator;
    bool is_given;
} OptionalGenerator;

/* Why a call goes to PyTorch's own kernel. hook.c has each in a user's words. */
typedef enum {
    NOT_REFUSED,
    NOT_PROVEN,
    OTHER_ROUNDING_MODE,
    OTHER_GENERATOR,
    ODD_STATE,
    OTHER_DTYPE,
    NO_ELEMENTS,
    HAS_GAPS,
    OUT_OF_ORDER,
    ODD_PARAMETERS,
    ODD_CHANCES,
    OTHER_SHAPE,
    SHARED_MEMORY,
    NO_MEMORY,
    REFUSALS
} Refusal;

typedef struct {
    /* As the kernel got them. */
    xt_torch_stub stub;
    void *target;  /* the tensor to fill, or an iterator over it */
    void *chances; /* a tensor, or NULL */
    xt_number first, second;
    OptionalGenerator *given_generator;

    TorchGenerator *generator;
    int variant;
    xt_tensor tensor;
    char *out;           /* the tensor's data, except under `--verify` */
    StateChange *change; /* for `--verify`, or NULL */
} TorchCall;

/* Draws, or refuses before it has drawn anything. */
Refusal run_operator(const TorchCall *call);

/* Likewise, and has PyTorch repeat the call. */
Refusal run_and_verify(TorchCall *call);

/* It may throw a C++ exception, so the caller must hold no lock. */
void call_own_kernel(const TorchCall *call, OptionalGenerator *generator);

/* Calls the function with the variable's address when its scope ends, also by an exception. MSVC
 * cannot, but on Windows the hook is never put in. */
#ifdef XT_GNU_C
#define ON_LEAVING(function) __attribute__((cleanup(function)))
#else
#define ON_LEAVING(function)
#endif

#endif
