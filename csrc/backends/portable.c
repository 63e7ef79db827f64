/* Plain C for any processor: the shared kernels with one lane. */
#include "portable.h"
#include "backends.h"

#include "common_kernels.h"

KERNEL void mt_twist_and_temper(uint32_t *block, char *out) {
    xt_mt_twist_unrolled(block);
    temper_singly(block, out, XT_MT_WORDS);
}

const xt_kernel_table xt_portable = {
    .name = "portable",
    .mt_twist = xt_mt_twist_unrolled,
    .mt_twist_and_temper = mt_twist_and_temper,
    .mt_temper = temper_singly,
    .mt_pairs = pairs_singly,
    COMMON_KERNELS,
};
