#include "polar.h"

#define ATTEMPTS (XT_BLOCK / 2)

/* Whether 0 < square < 1. Its bits order as it does, and integer units are the idle ones here. */
XT_INLINE bool inside_circle(const double *square) {
    uint64_t bits;
    memcpy(&bits, square, sizeof bits);
    return bits - 1 < UINT64_C(0x3FF0000000000000) - 1;
}

/* Each stage has a loop of its own, so that those without a call or a rejection are vectorised. */
static size_t make_pairs(xt_source *source, double *values, size_t wanted) {
    double points[2 * ATTEMPTS], squares[ATTEMPTS], factors[ATTEMPTS];
    uint16_t kept[ATTEMPTS];
    size_t attempts = xt_min(wanted / 2, ATTEMPTS), pairs = 0;
    const bool fuses = xt_numpy.fuses;
    xt_take_uniforms(source, points, 2 * attempts);
    for (size_t i = 0; i < attempts; i++) {
        double x = 2.0 * points[2 * i] - 1.0, y = 2.0 * points[2 * i + 1] - 1.0;
        squares[i] = xt_polar_square(fuses, x, y);
    }
    for (size_t first = 0; first < attempts; first += XT_READ_AHEAD) {
        bool inside[XT_READ_AHEAD];
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++)
            inside[k] = first + k < attempts && inside_circle(&squares[first + k]);
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++) {
            kept[pairs] = (uint16_t)(first + k);
            pairs += inside[k];
        }
    }
    for (size_t i = 0; i < pairs; i++)
        factors[i] = log(squares[i] = squares[kept[i]]);
    for (size_t i = 0; i < pairs; i++)
        factors[i] = xt_polar_factor(squares[i], factors[i]);
    for (size_t i = 0; i < pairs; i++) {
        const double *point = points + 2 * kept[i];
        values[2 * i] = factors[i] * (2.0 * point[1] - 1.0);
        values[2 * i + 1] = factors[i] * (2.0 * point[0] - 1.0);
    }
    return 2 * pairs;
}

size_t xt_step_polar(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    enum { FEW = 12 };
    if (wanted > FEW && !source->spare->waiting) {
        source->spare->value = 0; /* as NumPy leaves it */
        return make_pairs(source, out, wanted);
    }
    xt_reader from = xt_read_singly(source);
    size_t count = wanted > FEW ? 1 : wanted;
    for (size_t i = 0; i < count; i++)
        ((double *)out)[i] = xt_read_polar(&from);
    return count;
}
