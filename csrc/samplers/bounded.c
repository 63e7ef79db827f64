/* NumPy's bounded integers: Lemire's (2019) multiplication for Generator, a mask for RandomState.
 *
 * Each candidate takes one unit of the stream: 8 or 16 bits of a 32-bit word, low ones first, for
 * those dtypes; else 32 bits if the range fits them, or 64. Units left over at the end are lost. */
#include "samplers.h"

typedef struct {
    bool masked;
    uint64_t low, range;
    uint64_t mask;      /* for the masked method */
    uint64_t threshold; /* for Lemire's: a product whose low half is below it is rejected */
} bounds;

XT_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    return (uint64_t)((unsigned __int128)a * b >> 64);
#else
    uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + ((a_low * (b >> 32) + (uint32_t)middle) >> 32);
#endif
}

XT_INLINE uint64_t unit_mask(size_t unit_size) { return UINT64_MAX >> (64 - 8 * unit_size); }

XT_INLINE uint64_t read_unit(const void *words, size_t i, size_t unit_size) {
    /* Flipping the index finds the low units first on a big-endian processor. */
    size_t flip = xt_big_endian() && unit_size < 4 ? 4 / unit_size - 1 : 0;
    return unit_size == 1   ? ((const uint8_t *)words)[i ^ flip]
           : unit_size == 2 ? ((const uint16_t *)words)[i ^ flip]
           : unit_size == 4 ? ((const uint32_t *)words)[i]
                            : ((const uint64_t *)words)[i];
}

XT_INLINE void write_value(void *out, size_t i, size_t value_size, uint64_t value) {
    if (value_size == 1)
        ((uint8_t *)out)[i] = (uint8_t)value;
    else if (value_size == 2)
        ((uint16_t *)out)[i] = (uint16_t)value;
    else if (value_size == 4)
        ((uint32_t *)out)[i] = (uint32_t)value;
    else
        ((uint64_t *)out)[i] = value;
}

/* Every candidate is written, and a rejected one is then overwritten: no branch to mispredict. */
XT_INLINE size_t accept_unit(bounds limits, uint64_t unit, size_t unit_size, void *out, size_t made,
                             size_t value_size) {
    uint64_t product = unit * (limits.range + 1);
    uint64_t value = limits.masked    ? unit & limits.mask
                     : unit_size == 8 ? multiply_high(unit, limits.range + 1)
                                      : product >> (8 * unit_size % 64);
    write_value(out, made, value_size, limits.low + value);
    return made + (limits.masked ? value <= limits.range
                                 : (product & unit_mask(unit_size)) >= limits.threshold);
}

XT_INLINE size_t accept_units(bounds limits, const void *words, size_t units, size_t unit_size,
                              void *out, size_t wanted, size_t value_size) {
    size_t made = 0, i = 0;
    for (size_t certain = xt_min(units, wanted); i + XT_READ_AHEAD <= certain; i += XT_READ_AHEAD) {
        uint64_t ahead[XT_READ_AHEAD];
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++)
            ahead[k] = read_unit(words, i + k, unit_size);
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++)
            made = accept_unit(limits, ahead[k], unit_size, out, made, value_size);
    }
    for (; i < units && made < wanted; i++)
        made =
            accept_unit(limits, read_unit(words, i, unit_size), unit_size, out, made, value_size);
    return made;
}

/* Groups without a rejection go through the vector kernel; the others are mended singly. */
XT_INLINE size_t accept_groups(bounds limits, const uint32_t *words, size_t units, char *out,
                               size_t value_size) {
    size_t made = 0;
    for (size_t used = 0; used < units;) {
        size_t clean = xt_kernels.lemire_groups(
            words + used, units - used, (uint32_t)limits.range + 1, (uint32_t)limits.threshold,
            limits.low, out + made * value_size, value_size);
        made += clean;
        used += clean;
        size_t group = xt_min(units - used, XT_LEMIRE_GROUP);
        made += accept_units(limits, words + used, group, 4, out + made * value_size, group,
                             value_size);
        used += group;
    }
    return made;
}

XT_INLINE size_t step_sized(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted,
                            size_t unit_size, size_t value_size) {
    uint64_t words[XT_BLOCK + 1], largest = unit_mask(unit_size), range = draw->range;
    bounds limits = {draw->sampler == XT_MASKED_INTEGER || range == largest, draw->low, range,
                     UINT64_MAX >> (64 - xt_bit_length(range)), 0};
    if (!limits.masked)
        limits.threshold = (largest - range) % (range + 1);

    size_t units;
    if (unit_size == 8) {
        units = xt_min(wanted, XT_BLOCK);
        xt_fill_u64(engine, words, units);
    } else {
        size_t per_word = 4 / unit_size, most = 2 * XT_BLOCK + engine->xoshiro.has_half;
        size_t count = xt_min((wanted + per_word - 1) / per_word, most);
        xt_fill_u32(engine, words, count);
        units = count * per_word;
    }
    bool seldom_rejects = !limits.masked && limits.threshold < largest / (4 * XT_LEMIRE_GROUP);
    if (unit_size == 4 && units >= XT_LEMIRE_GROUP && seldom_rejects)
        return accept_groups(limits, (const uint32_t *)words, units, out, value_size);
    return accept_units(limits, words, units, unit_size, out, wanted, value_size);
}

/* A range of one value takes nothing from the stream. */
static size_t step_constant(const xt_draw *draw, void *out, size_t wanted) {
    size_t count = xt_min(wanted, 16 * XT_BLOCK), value_size = draw->value_size;
    uint64_t value = draw->low;
    for (size_t i = 0; i < count; i++)
        write_value(out, i, value_size, value);
    return count;
}

size_t xt_step_integer(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    if (draw->range == 0)
        return step_constant(draw, out, wanted);
    switch (draw->value_size) {
    case 1:
        return step_sized(engine, draw, out, wanted, 1, 1);
    case 2:
        return step_sized(engine, draw, out, wanted, 2, 2);
    case 4:
        return step_sized(engine, draw, out, wanted, 4, 4);
    default:
        return draw->range > UINT32_MAX ? step_sized(engine, draw, out, wanted, 8, 8)
                                        : step_sized(engine, draw, out, wanted, 4, 8);
    }
}

/* One bit a value, low bits first. */
size_t xt_step_bool(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    if (draw->range == 0)
        return step_constant(draw, out, wanted);
    uint32_t words[2 * XT_BLOCK];
    size_t count = xt_min(wanted, 32 * XT_COUNT(words)), i = 0;
    xt_fill_u32(engine, words, (count + 31) / 32);
    for (; i + 8 <= count; i += 8) {
        /* Byte k keeps bit k of eight copies; adding 127 carries that bit to the byte's top. */
        const uint64_t ones = UINT64_C(0x0101010101010101);
        uint64_t own_bit =
            xt_big_endian() ? UINT64_C(0x0102040810204080) : UINT64_C(0x8040201008040201);
        uint64_t flags = ((read_unit(words, i / 8, 1) * ones & own_bit) + 127 * ones) >> 7 & ones;
        memcpy((uint8_t *)out + i, &flags, 8);
    }
    for (; i < count; i++)
        ((uint8_t *)out)[i] = words[i / 32] >> i % 32 & 1;
    return count;
}
