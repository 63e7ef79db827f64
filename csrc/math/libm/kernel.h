/* glibc's functions in vectors, to the last bit. Each kernel lists the inputs that it leaves to
 * libm, and arrays.c says when a kernel may be used.
 *
 * log, exp and pow have the constants and the order of operations of Arm's Optimized Routines
 * (2018), and log1p and expm1 those of Sun's fdlibm (1993), as GCC fuses them in glibc. The others
 * are our own, and keep only results that a libm within its stated error must round as we do. */
#include "backends/kernels.h"
#include "tables.h"

#define SIGN_AND_EXPONENT UINT64_C(0xFFF0000000000000)

/* The logarithms' ln 2, whose first part times an exponent is exact. */
#define ARM_LN2_HIGH 0x1.62e42fefa3800p-1
#define ARM_LN2_LOW 0x1.ef35793c76730p-45
#define SUN_LN2_HIGH 0x1.62e42fee00000p-1
#define SUN_LN2_LOW 0x1.a39ef35793c76p-33

/* The loop of a kernel. `step` computes the vector at index `i`, and returns a mask of the lanes
 * that it got right. The indices of the others go into `left`, and the result is their number. Each
 * lane collects the masks of 64 steps as the bits of one word. */
#define LIST_THE_REST(step) \
    __extension__({ \
        size_t listed = 0; \
        for (size_t i = 0, end; (end = xt_min(count, i + 64 * LANES)) > i;) { \
            vu64 done = ~(vu64){0}; \
            XT_UNROLL_BY(1) \
            while (i < end) { \
                XT_UNROLL \
                for (size_t way = 0; way < XT_LIBM_GROUP / LANES; way++, i += LANES) \
                    done = shift_in(done, step); \
            } \
            for (size_t l = 0; l < LANES; l++) \
                for (uint64_t rest = ~done[l]; rest; rest &= rest - 1) \
                    left[listed++] = (uint16_t)(end - LANES * (1 + __builtin_ctzll(rest)) + l); \
        } \
        listed; \
    })

#define LIBM_KERNEL(name) \
    KERNEL size_t name(const double *restrict x, double *restrict second, double *restrict out, \
                       size_t count, bool fuses, uint16_t *restrict left)

OP vf64 load(const double *from) { return (vf64)load_u64(from); }
OP void store(double *to, vf64 x) { store_u64(to, (vu64)x); }
OP vf64 choose(vu64 mask, vf64 then, vf64 otherwise) {
    return (vf64)merge_bits(mask, (vu64)then, (vu64)otherwise);
}
#define line(slope, x, offset) fused(x, splat(slope), addend(offset))
#define maybe_fused(fuses, a, b, c) ((fuses) ? fused(a, b, c) : (a) * (b) + (c))
OP vu64 is_smaller(vf64 x, double bound) { return exceeds(splat(bound), x); }
OP vu64 is_larger(vf64 x, double bound) { return exceeds(x, splat(bound)); }
OP vu64 is_within(vf64 x, double low, double high) {
    return is_larger(x, low) & is_smaller(x, high);
}

/* Finds each mantissa's cell, of 128 between `origin` and twice that. It reads x from memory with
 * the integer units, which are otherwise idle. */
OP void find_cells(const double *x, uint64_t origin, size_t cells[LANES]) {
    XT_UNROLL
    for (size_t l = 0; l < LANES; l++)
        cells[l] = (((const uint32_t *)x)[2 * l + 1] - (uint32_t)(origin >> 32)) >> 13 & 127;
}

/* Returns k, where x is 2^k times a mantissa from `origin` to twice that. Unless x is normal and
 * positive, |k| is over 1021. */
OP vf64 split_off_exponent(vf64 x, uint64_t origin, vf64 *mantissa) {
    const vu64 exponent = ((vu64)x - origin) & SIGN_AND_EXPONENT;
    *mantissa = (vf64)((vu64)x - exponent);
    return exponent_value(exponent);
}

OP vu64 log_by_table(const double *x, double *out) {
    const uint64_t origin = UINT64_C(0x3FE6000000000000);
    size_t cells[LANES];
    vf64 mantissa, inverse, its_log;
    find_cells(x, origin, cells);
    look_up(xt_log_table[0], 2, cells, &inverse, &its_log);
    const vf64 k = split_off_exponent(load(x), origin, &mantissa);
    const vf64 r = fused(mantissa, inverse, addend(-1)), square = r * r;
    const vf64 base = fused(k, splat(ARM_LN2_HIGH), its_log), high = base + r;
    vf64 low = fused(k, splat(ARM_LN2_LOW), base - high + r);
    low = fused(square, splat(-0x1.0000000000001p-1), low);
    const vf64 series = fused(line(-0x1.55575e506c89fp-3, r, 0x1.999b324f10111p-3), square,
                              line(-0x1.fffffffeb4590p-3, r, 0x1.555555551305bp-2));
    const vf64 y = fused(r * square, series, low) + high;
    store(out, y);
    return is_within(y, 0.0646, 700); /* ln(15/16) is -0.06454 */
}

OP vf64 log_near_one(vf64 x) {
    const vf64 r = x - 1.0, square = r * r, cube = r * square;
    vf64 series = line(-0x1.999eb43b068ffp-4, r, 0x1.c7184282ad6cap-4);
    series = fused(square, splat(0x1.78182f7afd085p-4), series);
    series = fused(cube, splat(-0x1.5521375d145cdp-4), series);
    series = fused(cube, series,
                   fused(square, splat(-0x1.fffffa4423d65p-4),
                         line(0x1.24924a344de30p-3, r, -0x1.55555556745a7p-3)));
    series = fused(cube, series,
                   fused(square, splat(0x1.999999995dd0cp-3),
                         line(-0x1.ffffffffffdcbp-3, r, 0x1.5555555555577p-2)));
    const vf64 head = fused(r, splat(-0x1p27), fused(r, splat(0x1p27), r));
    const vf64 half_square = head * head * -0.5; /* both products are exact */
    const vf64 high = r + half_square;
    const vf64 low = fused(-0.5 * (r - head), r + head, r - high + half_square);
    return high + fused(series, cube, low);
}

/* Inputs near 1 have a formula of their own, and so a second pass. */
LIBM_KERNEL(log_kernel) {
    const size_t listed = LIST_THE_REST(log_by_table(x + i, out + i));
    uint16_t near[XT_LIBM_BATCH + LANES];
    size_t near_count = 0, unusual = 0;
    for (size_t k = 0; k < listed; k++) {
        near[near_count] = left[k];
        const double input = x[left[k]];
        near_count += (input >= 0.9375) & (input < 0x1.109p0);
        if (XT_UNLIKELY(!(input > 0.5 && input < 2)))
            left[unusual++] = left[k];
    }
    for (size_t l = 0; near_count && l < LANES; l++)
        near[near_count + l] = near[0];
    for (size_t k = 0; k < near_count; k += LANES) {
        double inputs[LANES];
        XT_UNROLL
        for (size_t l = 0; l < LANES; l++)
            inputs[l] = x[near[k + l]];
        const vf64 logs = log_near_one(load(inputs));
        XT_UNROLL
        for (size_t l = 0; l < LANES; l++)
            out[near[k + l]] = logs[l];
    }
    return unusual;
}

/* exp(x + tail), where `tail` may be NULL. */
OP vu64 exp_by_table(vf64 x, const double *tail, double *out) {
    const double steps = 0x1.71547652b82fep+7;
#ifdef __aarch64__ /* where glibc rounds the product first, and a tie away from 0 */
    const vf64 k = (vf64)vrndaq_f64(x * steps);
    const vu64 whole = (vu64)(k + ROUNDER);
#else
    const vu64 whole = (vu64)line(steps, x, ROUNDER);
    const vf64 k = (vf64)whole - ROUNDER;
#endif
    size_t cells[LANES];
    vf64 scale, error;
    low_bits(whole, 127, cells);
    look_up(xt_exp_table[0], 2, cells, &scale, &error);
    scale = (vf64)((vu64)scale + (whole << 45));
    vf64 r = fused(k, splat(-0x1.cf79abc9e3b3ap-47), fused(k, splat(-0x1.62e42fefa0000p-8), x));
    if (tail)
        r += load(tail);
    const vf64 square = r * r;
    vf64 excess = fused(line(0x1.555555555543cp-3, r, 0x1.ffffffffffdbdp-2), square, r + error);
    excess = fused(line(0x1.1111167a4d017p-7, r, 0x1.55555cf172b91p-5), square * square, excess);
    store(out, fused(excess, scale, scale));
    return is_smaller(x, 512); /* below 2^-54 libm takes a shortcut, but to the same 1 */
}

LIBM_KERNEL(exp_kernel) { return LIST_THE_REST(exp_by_table(load(x + i), NULL, out + i)); }

/* y ln x in two parts. The first is NaN unless x is normal and positive. */
OP void scaled_log(const double *x, vf64 y, double *head, double *tail) {
    const uint64_t origin = UINT64_C(0x3FE6955500000000);
    size_t cells[LANES];
    vf64 mantissa, inverse, its_log, its_tail, unused;
    find_cells(x, origin, cells);
    look_up(xt_pow_table[0], 4, cells, &inverse, &its_log);
    look_up(xt_pow_table[0] + 2, 4, cells, &its_tail, &unused);
    const vf64 k = split_off_exponent(load(x), origin, &mantissa);
    const vf64 r = fused(mantissa, inverse, addend(-1)), half = -0.5 * r, second = r * half;
    const vf64 base = fused(k, splat(ARM_LN2_HIGH), its_log), linear = base + r;
    const vf64 high = linear + second;
    vf64 series = fused(second, line(0x1.0002b8b263fc3p+0, r, -0x1.2495b9b4845e9p+0),
                        line(-0x1.555555529a47ap-1, r, 0x1.999999959554ep-1));
    series = fused(second, series, line(0x1.0000000000006p-1, r, -0x1.5555555555560p-1));
    vf64 low = fused(k, splat(ARM_LN2_LOW), its_tail) + (base - linear + r);
    low = fused(r * second, series, low - fused(-half, r, second) + (linear - high + second));
    const vf64 log = high + low, product = y * log;
    store(head, (vf64)((vu64)product | ~is_smaller(k, 1022)));
    store(tail, fused(y, high - log + low, -fused(-y, log, product)));
}

/* `second` has the exponents. */
LIBM_KERNEL(pow_kernel) {
    double tails[XT_LIBM_BATCH];
    XT_UNROLL_BY(1)
    for (size_t i = 0; i < count;) {
        XT_UNROLL
        for (size_t way = 0; way < XT_LIBM_GROUP / LANES; way++, i += LANES)
            scaled_log(x + i, load(second + i), out + i, tails + i);
    }
    return LIST_THE_REST(exp_by_table(load(out + i), tails + i, out + i));
}

/* For x between -1 and 0 such that 1 + x is exact, as it is for the negative of a uniform. */
OP vu64 log1p_step(vf64 x, double *out, bool fuses) {
    vf64 mantissa;
    const vf64 sum = 1.0 + x, k = split_off_exponent(sum, UINT64_C(0x3FE6A09E00000000), &mantissa);
    const vf64 f = mantissa - 1.0, half_square = 0.5 * f * f, s = f / (2.0 + f);
    const vf64 z = s * s, z2 = z * z, z4 = z2 * z2;
#define TERMS(low, high) maybe_fused(fuses, z, splat(high), addend(low))
    vf64 series = z2 * TERMS(0x1.999999997fa04p-2, 0x1.2492494229359p-2);
    series = maybe_fused(fuses, z, splat(0x1.5555555555593p-1), series);
    series = maybe_fused(fuses, z4, TERMS(0x1.c71c51d8e78afp-3, 0x1.7466496cb03dep-3), series);
    series = maybe_fused(fuses, z4 * z2, TERMS(0x1.39a09d078c69fp-3, 0x1.2f112df3e5244p-3), series);
    const vf64 rest = s * (half_square + series) + k * SUN_LN2_LOW;
    store(out, fused(k, splat(SUN_LN2_HIGH), f - (half_square - rest)));
    return (vu64)(sum - 1.0 == x) & is_smaller(x + 0.5, 0.5) & is_larger(f, 0x1p-18);
}

LIBM_KERNEL(log1p_kernel) {
    return fuses ? LIST_THE_REST(log1p_step(load(x + i), out + i, true))
                 : LIST_THE_REST(log1p_step(load(x + i), out + i, false));
}

/* With x = k ln 2 + r, exp(r) - 1 is r - e. fdlibm has a case for each way to add 1 to that, scale
 * it and take 1 away again. The choices here give the same roundings. */
OP vu64 expm1_step(vf64 x, double *out, bool fuses) {
    const vu64 whole = (vu64)(x * 0x1.71547652b82fep+0 + ROUNDER), exponent = whole << 52;
    const vf64 k = (vf64)whole - ROUNDER, one = splat(1), zero = {0};
    const vf64 high = fused(k, splat(-SUN_LN2_HIGH), x), low = k * SUN_LN2_LOW;
    const vf64 r = high - low, lost = high - r - low, half = 0.5 * r, z = r * half, z2 = z * z;
    vf64 series = TERMS(1, -0x1.11111111110f4p-5);
    series = maybe_fused(fuses, z2, TERMS(0x1.a01a019fe5585p-10, -0x1.4ce199eaadbb7p-14), series);
    series =
        maybe_fused(fuses, z2 * z2, TERMS(0x1.0cfca86e65239p-18, -0x1.afdb76e09c32dp-23), series);
#undef TERMS
    const vf64 t = maybe_fused(fuses, -series, half, addend(3));
    vf64 e = z * ((series - t) / maybe_fused(fuses, -r, t, addend(6)));
    const vf64 first = (vf64)((vu64)z & (vu64)(k == 0)); /* where `lost` is 0 */
    e = -maybe_fused(fuses, -r, e - lost, lost + first) - (z - first);
    const vu64 is_low = (vu64)(k < -1);
    const vf64 added = choose(is_low, one, one - (vf64)((vu64)one - exponent));
    const vf64 early = choose((vu64)(k == 1) & (vu64)(r < -0.25), added, zero);
    const vf64 sum = r + early - e + (added - early);
    store(out, (vf64)((vu64)sum + exponent) - choose(is_low, one, zero));
    /* Close to half of ln 2, libm may take another k. */
    return is_smaller(r, 0.34656) & is_larger(x, 0x1p-53) & is_smaller(x + 12.0, 25);
}

LIBM_KERNEL(expm1_kernel) {
    return fuses ? LIST_THE_REST(expm1_step(load(x + i), out + i, true))
                 : LIST_THE_REST(expm1_step(load(x + i), out + i, false));
}

/* Whether every number within `doubt` ulps of y + tail rounds to y. */
OP vu64 rounds_surely(vf64 y, vf64 tail, double doubt) {
    return (vu64)(fused(tail, splat(0.5 / (0.5 - doubt)), y) == y);
}

/* Arm bounds pow's error by 0.511 ulp plus 4e-5 |y ln x|, and here |y ln x| is below 200. */
#define POW_DOUBT 0.02

OP vu64 square_step(vf64 x, double *out) {
    const vf64 y = x * x;
    store(out, y);
    return rounds_surely(y, fused(x, x, -y), POW_DOUBT) & is_within(y, 1e-86, 1e86);
}

LIBM_KERNEL(square_kernel) { return LIST_THE_REST(square_step(load(x + i), out + i)); }

/* The tail is (x - y^2) / 2y, and half an ulp is at least that of the double below y. */
OP vu64 root_step(vf64 x, double *out) {
    const vf64 y = root(x), ulp = y - (vf64)((vu64)y - 1), residue = fused(-y, y, x);
    store(out, y);
    return (vu64)(magnitude(residue) < y * ulp * (1 - 2 * POW_DOUBT)) & is_within(y, 1e-86, 1e86);
}

LIBM_KERNEL(root_kernel) { return LIST_THE_REST(root_step(load(x + i), out + i)); }

/* glibc gives 0.55 ulp for its sine and cosine since 2.28. Ours err by under 0.004 ulp. */
#define SINE_DOUBT 0.055

typedef struct {
    vf64 r;         /* the exact part of the angle beyond the table's point */
    vf64 odd, even; /* the whole angle's sine less r, and its cosine less 1 */
    vf64 at[2][2];  /* the table's sine and cosine, each in two parts */
} reduced_angle;

/* The angle is within pi / 256, where the terms left out are below 2^-66 of the result. */
OP reduced_angle reduce_angle(vf64 x) {
    reduced_angle angle;
    size_t cells[LANES];
    const vf64 whole = line(128 / XT_PI, x, ROUNDER), n = whole - ROUNDER;
    low_bits((vu64)whole, 255, cells);
    look_up(xt_sine_table[0], 2, cells, &angle.at[0][0], &angle.at[0][1]);
    look_up(xt_sine_table[64], 2, cells, &angle.at[1][0], &angle.at[1][1]);
    angle.r = fused(n, splat(-0x1.921fb54442c00p-6), x);
    const vf64 low = n * -0x1.18469898cc517p-50, r = angle.r + low, z = r * r;
    angle.odd = fused(r * z, fused(z, line(-1.0 / 5040, z, 1.0 / 120), addend(-1.0 / 6)), low);
    angle.even = z * fused(z, line(-1.0 / 720, z, 1.0 / 24), addend(-0.5));
    return angle;
}

/* The sine or cosine of a table's point plus the angle. `value` is that function at the point, and
 * `slope` its derivative there. */
OP vu64 add_angle(const reduced_angle *angle, const vf64 value[2], vf64 slope, vf64 slope_tail,
                  double *out) {
    const vf64 high = fused(slope, angle->r, value[0]);
    vf64 low = fused(slope, angle->r, value[0] - high) + fused(slope_tail, angle->r, value[1]);
    low = fused(value[0], angle->even, fused(slope, angle->odd, low));
    const vf64 y = high + low;
    store(out, y);
    return rounds_surely(y, high - y + low, SINE_DOUBT) & is_larger(y, 0x1p-20);
}

/* Below 12, n has 9 bits, and its product with the first part of pi / 128 is exact. */
OP vu64 sine_step(vf64 x, double *sine, double *cosine, bool both) {
    const reduced_angle angle = reduce_angle(x);
    const vf64(*at)[2] = angle.at;
    const vu64 done = is_smaller(x, 12) & add_angle(&angle, at[1], -at[0][0], -at[0][1], cosine);
    return both ? done & add_angle(&angle, at[0], at[1][0], at[1][1], sine) : done;
}

LIBM_KERNEL(cos_kernel) { return LIST_THE_REST(sine_step(load(x + i), NULL, out + i, false)); }

/* `second` gets the cosines. */
LIBM_KERNEL(sincos_kernel) {
    return LIST_THE_REST(sine_step(load(x + i), out + i, second + i, true));
}

#define LIBM_KERNELS \
    {[XT_LOG] = log_kernel,       [XT_EXP] = exp_kernel,   [XT_POW] = pow_kernel, \
     [XT_SQUARE] = square_kernel, [XT_ROOT] = root_kernel, [XT_LOG1P] = log1p_kernel, \
     [XT_EXPM1] = expm1_kernel,   [XT_COS] = cos_kernel,   [XT_SINCOS] = sincos_kernel}
