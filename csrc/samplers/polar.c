/* RandomState's normals: Marsaglia's polar method, with the platform's log as in NumPy.
 * Values come in pairs, so `wanted` must be even. */
#include "samplers.h"
#include <math.h>

size_t xt_step_polar_normal(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    double points[XT_BLOCK], *values = out;
    size_t attempts = xt_min(wanted, XT_BLOCK) / 2, pairs = 0;
    xt_fill_uniform(engine, points, 2 * attempts);
    for (size_t i = 0; i < attempts; i++) {
        double x = 2.0 * points[2 * i] - 1.0, y = 2.0 * points[2 * i + 1] - 1.0;
        double square = x * x + y * y;
        values[2 * pairs] = y;
        values[2 * pairs + 1] = x;
        points[pairs] = square;
        pairs += (square < 1.0) & (square != 0.0);
    }
    /* The calls have a loop of their own, so that the last loop can be vectorised. */
    double *squares = points, *logs = points + XT_BLOCK / 2;
    for (size_t i = 0; i < pairs; i++)
        logs[i] = log(squares[i]);
    for (size_t i = 0; i < pairs; i++) {
        double factor = sqrt(-2.0 * logs[i] / squares[i]);
        values[2 * i] *= factor;
        values[2 * i + 1] *= factor;
    }
    return 2 * pairs;
}
