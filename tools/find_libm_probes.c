/* Prints inputs on which a kernel changes when one of its multiply-adds is not fused.
 * find_libm_probes.py builds it, with kernels that leave `unfused_site` unfused. */
#include "math/libm/functions.h"
#include <stdio.h>

enum { SITES = 256, EACH = 2, BATCH = XT_LIBM_BATCH };

int unfused_site = -1;
bool site_ran[SITES];

static void run(xt_function function, const double *x, const double *y, double *out) {
    memcpy(out, x, BATCH * sizeof *x);
    xt_run_function(function, out, (double *)y, BATCH);
}

static void search(xt_function function, const char *name, uint64_t count) {
    int wanted[SITES] = {0};
    memset(site_ran, 0, sizeof site_ran);
    for (uint64_t first = 0; first < count; first += BATCH) {
        double x[BATCH], y[BATCH], expected[BATCH], changed[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            double inputs[2];
            xt_usual_inputs(function, first + i, inputs);
            /* The logarithm's small terms count most near 1, and pow's with a large exponent. */
            const bool near_one = i % 2 && (function == XT_LOG || function == XT_POW);
            x[i] = near_one ? 0.9 + inputs[0] / 7.5 : inputs[0];
            y[i] = function != XT_POW ? 0 : near_one ? 40 * inputs[1] : inputs[1];
        }
        unfused_site = -1;
        run(function, x, y, expected);
        for (unfused_site = 0; unfused_site < SITES; unfused_site++) {
            int *found = &wanted[unfused_site];
            if (!site_ran[unfused_site] || *found == EACH)
                continue;
            run(function, x, y, changed);
            for (size_t i = 0; i < BATCH && *found < EACH; i++)
                if (changed[i] != expected[i] && ++*found)
                    printf("{%s, {%a, %a}}\n", name, x[i], y[i]);
        }
    }
}

int main(int argc, char **argv) {
    const uint64_t count = strtoull(argv[1], NULL, 10);
    xt_use_backend(xt_usable_backend(1));
#define SEARCH(function) \
    if (!xt_kernels.libm[function] || !xt_libm_fuses[function]) \
        return 1; \
    search(function, #function, count)
    SEARCH(XT_LOG);
    SEARCH(XT_EXP);
    SEARCH(XT_POW);
    SEARCH(XT_LOG1P);
    SEARCH(XT_EXPM1);
    return 0;
}
