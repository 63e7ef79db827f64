/* Whose arithmetic a sampler follows. NumPy's two classes, its builds and its releases often share
 * a formula and differ in a detail, so a sampler is written once, over a dialect. */
#ifndef XT_DIALECT_H
#define XT_DIALECT_H
#include "math/numbers.h"

/* The flags share one word, which stays in a register. GCC would repack separate fields for each
 * call in a loop, and it does not vectorise a loop that reads a bit-field. */
typedef struct {
    uint32_t bits;
} xt_dialect;

enum { XT_LEGACY = 1, XT_FUSES = 2, XT_VARIANT_SHIFT = 2 };

/* For a draw that is the same on every host. */
#define XT_NO_DIALECT ((xt_dialect){0})

/* Whether it is RandomState's, and not Generator's. */
XT_INLINE bool xt_is_legacy(xt_dialect dialect) { return dialect.bits & XT_LEGACY; }

/* Whether the host's compiler fused multiplications with additions. */
XT_INLINE bool xt_fuses(xt_dialect dialect) { return dialect.bits & XT_FUSES; }

/* 0 for the host's newest formula, and higher for older ones. The self-check finds which it has. */
XT_INLINE int xt_variant(xt_dialect dialect) { return (int)(dialect.bits >> XT_VARIANT_SHIFT); }

XT_INLINE xt_dialect xt_of_variant(int variant) {
    return (xt_dialect){(uint32_t)variant << XT_VARIANT_SHIFT};
}

/* With a constant for the second argument, these let the compiler drop the other case's code. */
XT_INLINE xt_dialect xt_with_legacy(xt_dialect dialect, bool legacy) {
    return (xt_dialect){legacy ? dialect.bits | XT_LEGACY : dialect.bits & ~(uint32_t)XT_LEGACY};
}

XT_INLINE xt_dialect xt_with_fusing(xt_dialect dialect, bool fuses) {
    return (xt_dialect){fuses ? dialect.bits | XT_FUSES : dialect.bits & ~(uint32_t)XT_FUSES};
}

/* These call an inline function whose last parameter is the dialect. Each case gets a copy of the
 * function, whose loops then have no test of that flag. */
#define XT_BY_CLASS(dialect, function, ...) \
    (xt_is_legacy(dialect) ? function(__VA_ARGS__, xt_with_legacy(dialect, true)) \
                           : function(__VA_ARGS__, xt_with_legacy(dialect, false)))
#define XT_BY_FUSING(dialect, function, ...) \
    (xt_fuses(dialect) ? function(__VA_ARGS__, xt_with_fusing(dialect, true)) \
                       : function(__VA_ARGS__, xt_with_fusing(dialect, false)))

/* a b + c, where NumPy has them in one expression. Clang fuses those if the processor can, so
 * NumPy's wheels for Apple Silicon round them once, and those for Linux twice. Of two products in
 * a sum, it fuses the left one. */
XT_INLINE double xt_mad(double a, double b, double c, xt_dialect dialect) {
    return XT_RARELY(xt_fuses(dialect)) ? fma(a, b, c) : a * b + c;
}

#endif
