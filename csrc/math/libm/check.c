/* Decides which kernels may stand in for the installed libm. Another build of the same formulas can
 * differ in one value of 10^8, so a sample alone would not do. The libm must be a glibc on which
 * tools/check_libm.py has run, and must agree on inputs that tell its builds apart. */
#include "functions.h"
#include "probes.h"

#ifdef __GLIBC__
#include <gnu/libc-version.h>

static bool is_recognised(void) {
    enum { OLDEST = 29, NEWEST = 43 };
    const char *version = gnu_get_libc_version();
    const long minor = strncmp(version, "2.", 2) == 0 ? strtol(version + 2, NULL, 10) : 0;
    return minor >= OLDEST && minor <= NEWEST;
}
#else
static bool is_recognised(void) { return false; }
#endif

static bool agrees(xt_function function) {
    enum { COUNT = 256 };
    double inputs[COUNT][2], values[COUNT], seconds[COUNT];
    size_t count = 0;
    for (size_t i = 0; i < XT_COUNT(PROBES); i++)
        if (PROBES[i].function == function)
            memcpy(inputs[count++], PROBES[i].inputs, sizeof *inputs);
    for (; count < COUNT; count++)
        xt_usual_inputs(function, count, inputs[count]);
    for (size_t i = 0; i < COUNT; i++) {
        values[i] = inputs[i][0];
        seconds[i] = inputs[i][1];
    }
    xt_run_function(function, values, seconds, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        if (values[i] != xt_call_libm(function, inputs[i][0], &inputs[i][1]) ||
            seconds[i] != inputs[i][1])
            return false;
    return true;
}

static bool agrees_fused_or_not(xt_function function) {
    xt_libm_fuses[function] = true;
    if (agrees(function))
        return true;
    xt_libm_fuses[function] = false;
    return agrees(function);
}

void xt_check_libm(void) {
    bool is_trusted = is_recognised();
    for (xt_function function = 0; function < XT_FUNCTIONS; function++) {
        if (is_trusted && xt_kernels.libm[function] && agrees_fused_or_not(function))
            continue;
        xt_kernels.libm[function] = NULL;
        /* If log, exp or pow differs, this is not the glibc that we know. Later kernels rely on its
         * error bounds, which no sample can confirm. */
        if (function <= XT_POW)
            is_trusted = false;
    }
}

const char *xt_vector_function(size_t index) {
    static const char *const NAMES[XT_FUNCTIONS] = {
        [XT_LOG] = "log",     [XT_EXP] = "exp", [XT_POW] = "pow",       [XT_LOG1P] = "log1p",
        [XT_EXPM1] = "expm1", [XT_COS] = "cos", [XT_SINCOS] = "sincos",
    };
    for (xt_function function = 0; function < XT_FUNCTIONS; function++)
        if (NAMES[function] && xt_kernels.libm[function] && index-- == 0)
            return NAMES[function];
    return NULL;
}
