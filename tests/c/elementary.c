/* The engines' own ln, sin, cos and pow, one value a call, for tests/test_elementary.py. */
#include "backends/portable.h"

#include "math/elementary.h"

double our_log(double x, double unused) { return natural_log(1, &x), x; }
double our_pow(double x, double y) { return power(1, &x, y), x; }

/* Of the double nearest 2 pi u. */
double our_sin(double u, double unused) {
    double sine;
    return shifted_sine(1, &u, SINE, &sine), sine;
}

double our_cos(double u, double unused) {
    double cosine;
    return shifted_sine(1, &u, COSINE, &cosine), cosine;
}
