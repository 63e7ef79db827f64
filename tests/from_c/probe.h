#include "xotwist.h"
#include <stdlib.h>

#ifdef __cplusplus
extern "C"
#endif
    int
    draw_by_name(xotwist_rng *rng, const char *name, const void *parameters, int singly,
                 void *memory, size_t count);
