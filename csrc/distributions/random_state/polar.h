/* RandomState's normals: Marsaglia's polar method, with the platform's log as in NumPy. */
#ifndef XT_POLAR_H
#define XT_POLAR_H
#include "distributions/numpy/host.h"

XT_INLINE double xt_polar_square(bool fuses, double x, double y) {
    return xt_mad_if(fuses, x, x, y * y);
}

XT_INLINE double xt_polar_factor(double square, double its_log) {
    return sqrt(-2.0 * its_log / square);
}

XT_INLINE double xt_read_polar(xt_reader *from) {
    xt_spare *spare = from->source->spare;
    if (spare->waiting) {
        double value = spare->value;
        spare->waiting = 0, spare->value = 0;
        return value;
    }
    double x, y, square;
    do {
        x = 2.0 * xt_read_uniform(from) - 1.0;
        y = 2.0 * xt_read_uniform(from) - 1.0;
        square = xt_polar_square(xt_numpy.fuses, x, y);
    } while (square >= 1 || square == 0);
    double factor = xt_polar_factor(square, log(square));
    spare->waiting = 1, spare->value = factor * x;
    return factor * y;
}

xt_step xt_step_polar;

#endif
