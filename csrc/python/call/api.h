/* Where C code without the GIL puts the results of `--verify`. observers/verify.py sets it. */
#ifndef XT_PYTHON_CALL_API_H
#define XT_PYTHON_CALL_API_H
#include "common.h"

typedef struct {
    size_t *compared, *differed, *not_compared; /* forked children add to them too */
    const char *difference_path, *releases;
} xt_verification_results;

extern xt_verification_results xt_verification;

#endif
