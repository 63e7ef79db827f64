/* ln Gamma(x) for x >= 1, rounded as RandomState rounds it (Zhang and Jin, 1996). */
#ifndef XT_LOG_GAMMA_H
#define XT_LOG_GAMMA_H
#include "samplers/numpy/host.h"

XT_COLD double xt_legacy_log_gamma(double x, xt_dialect dialect) {
    /* Stirling's series, highest term first, to the digits that NumPy gives. */
    static const double SERIES[] = {-1.39243221690590e+00,  1.796443723688307e-01,
                                    -2.955065359477124e-02, 6.410256410256410e-03,
                                    -1.917526917526918e-03, 8.417508417508418e-04,
                                    -5.952380952380952e-04, 7.936507936507937e-04,
                                    -2.777777777777778e-03, 8.333333333333333e-02};
    const double log_two_pi = 1.8378770664093453;
    assert(x >= 1);
    if (x == 1 || x == 2)
        return 0;
    /* The series needs at least 7. Smaller arguments come down from there. */
    int steps = x < 7 ? (int)(7 - x) : 0;
    x += steps;
    double inverse_square = (1 / x) * (1 / x), sum = SERIES[0];
    for (size_t i = 1; i < XT_COUNT(SERIES); i++)
        sum = sum * inverse_square + SERIES[i];
    double result = xt_mad(x - 0.5, log(x), sum / x + 0.5 * log_two_pi, dialect) - x;
    while (steps--)
        result -= log(--x);
    return result;
}

#endif
