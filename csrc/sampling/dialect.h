/* Whose arithmetic a sampler follows. NumPy's two classes, its builds and its releases often share
 * a formula and differ in a detail, so a sampler is written once, over a dialect. */
#ifndef XT_DIALECT_H
#define XT_DIALECT_H
#include "math/numbers.h"

/* Bit-fields stay in one register. GCC would take whole fields apart, and join them again for each
 * call in a loop. */
typedef struct {
    unsigned legacy : 1; /* RandomState's, and not Generator's */
    unsigned fuses : 1;  /* whether the host's compiler fused multiplications with additions */
    unsigned
        variant : 30; /* 0 for the host's newest formula; the self-check finds the installed one */
} xt_dialect;

/* For a draw that is the same on every host. */
#define XT_NO_DIALECT ((xt_dialect){0})

/* With a constant for the second argument, these let the compiler drop the other case's code. */
XT_INLINE xt_dialect xt_with_legacy(xt_dialect dialect, bool legacy) {
    dialect.legacy = legacy;
    return dialect;
}

XT_INLINE xt_dialect xt_with_fusing(xt_dialect dialect, bool fuses) {
    dialect.fuses = fuses;
    return dialect;
}

/* These call an inline function whose last parameter is the dialect. Each case gets a copy of the
 * function, whose loops then have no test of that field. */
#define XT_BY_CLASS(dialect, function, ...) \
    ((dialect).legacy ? function(__VA_ARGS__, xt_with_legacy(dialect, true)) \
                      : function(__VA_ARGS__, xt_with_legacy(dialect, false)))
#define XT_BY_FUSING(dialect, function, ...) \
    ((dialect).fuses ? function(__VA_ARGS__, xt_with_fusing(dialect, true)) \
                     : function(__VA_ARGS__, xt_with_fusing(dialect, false)))

/* a b + c, where NumPy has them in one expression. Clang fuses those if the processor can, so
 * NumPy's wheels for Apple Silicon round them once, and those for Linux twice. Of two products in
 * a sum, it fuses the left one. */
XT_INLINE double xt_mad(double a, double b, double c, xt_dialect dialect) {
    return XT_RARELY(dialect.fuses) ? fma(a, b, c) : a * b + c;
}

#endif
