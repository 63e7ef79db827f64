/* NumPy's bounded integers: Lemire's (2019) multiplication for Generator, a mask for RandomState.
 *
 * Each candidate takes one unit of the stream: 8 or 16 bits of a 32-bit word, low ones first, for
 * those dtypes; else 32 bits if the range fits them, or 64. Units left over at the end are lost. */
#include "integers.h"

typedef struct {
    bool masked;
    uint64_t low, range;
    uint64_t mask;      /* for the masked method */
    uint64_t threshold; /* for Lemire's: a product whose low half is below it is rejected */
} bounds;

enum { LOW, HIGH, EXCLUDED };

XT_INLINE uint64_t range_of(const xt_draw *draw) {
    const xt_number *given = draw->parameters;
    return given[HIGH].bits - given[EXCLUDED].bits - given[LOW].bits;
}

XT_INLINE bool is_masked(const xt_draw *draw) { return xt_is_legacy(draw->dialect); }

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
                     : unit_size == 8 ? xt_multiply_high(unit, limits.range + 1)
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

XT_INLINE size_t step_sized(xt_source *source, xt_buffer *buffer, const xt_draw *draw, void *out,
                            size_t wanted, size_t unit_size, size_t value_size) {
    const uint64_t largest = unit_mask(unit_size), range = range_of(draw);
    bounds limits = {is_masked(draw) || range == largest, draw->parameters[LOW].bits, range,
                     xt_mask_for(range), 0};
    if (!limits.masked)
        limits.threshold = (largest - range) % (range + 1);

    const size_t per_word = unit_size == 8 ? 1 : 4 / unit_size;
    const size_t units =
        per_word * xt_draw_ahead(source, buffer, (wanted + per_word - 1) / per_word,
                                 unit_size == 8 ? XT_WHOLE_WORDS : XT_HALF_WORDS);
    const void *words = buffer->words;
    bool seldom_rejects = !limits.masked && limits.threshold < largest / (4 * XT_LEMIRE_GROUP);
    size_t made;
    if (unit_size == 4 && units >= XT_LEMIRE_GROUP && seldom_rejects)
        made = accept_groups(limits, words, units, out, value_size);
    else if (limits.masked) /* a loop of its own, which Clang would not make */
        made = accept_units((bounds){true, limits.low, range, limits.mask, 0}, words, units,
                            unit_size, out, wanted, value_size);
    else
        made = accept_units(limits, words, units, unit_size, out, wanted, value_size);
    xt_close_buffer(buffer);
    return made;
}

/* A range of one value takes nothing from the stream. */
static size_t step_constant(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    size_t count = xt_min(wanted, 16 * XT_BLOCK), value_size = draw->value_size;
    uint64_t value = draw->parameters[LOW].bits;
    for (size_t i = 0; i < count; i++)
        write_value(out, i, value_size, value);
    return count;
}

static size_t step_integer(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_buffer buffer; /* one for all cases, which not every compiler would overlay */
    switch (draw->value_size) {
    case 1:
        return step_sized(source, &buffer, draw, out, wanted, 1, 1);
    case 2:
        return step_sized(source, &buffer, draw, out, wanted, 2, 2);
    case 4:
        return step_sized(source, &buffer, draw, out, wanted, 4, 4);
    default:
        return range_of(draw) > UINT32_MAX ? step_sized(source, &buffer, draw, out, wanted, 8, 8)
                                           : step_sized(source, &buffer, draw, out, wanted, 4, 8);
    }
}

/* One bit a value, low bits first. */
static size_t step_bool(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_buffer buffer;
    const size_t count =
        xt_min(wanted, 32 * xt_draw_ahead(source, &buffer, (wanted + 31) / 32, XT_HALF_WORDS));
    const uint32_t *restrict words = buffer.words;
    size_t i = 0;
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
    xt_close_buffer(&buffer);
    return count;
}

static void prepare(xt_draw *draw, size_t count) {
    uint64_t range = range_of(draw);
    size_t unit_bits = range > UINT32_MAX ? 64 : 8 * xt_min(draw->value_size, 4);
    draw->half_words = unit_bits < 64;
    if (range == 0)
        xt_use_fixed_step(draw, step_constant, 0);
    else if (xt_variant(draw->dialect) == XT_BOOLEAN)
        xt_use_fixed_step(draw, step_bool, 1);
    else if ((range & (range + 1)) == 0) /* a power of two rejects nothing */
        xt_use_fixed_step(draw, step_integer, unit_bits);
    else
        xt_use_step(draw, step_integer, unit_bits);
}

/* Units narrower than a word, which wait in the source from one chunk to the next. */
static uint64_t read_narrow(xt_source *source, uint64_t range, int bits, bool masked) {
    const uint32_t largest = UINT32_MAX >> (32 - bits);
    range &= largest; /* another thread may have changed a bound since its check */
    while (range) {
        if (source->unit_bits == 0) {
            source->units = xt_single_u32(source);
            source->unit_bits = 32;
        }
        uint64_t unit = source->units & largest, product = unit * (range + 1);
        source->units >>= bits;
        source->unit_bits -= bits;
        if (masked && (unit & xt_mask_for(range)) <= range)
            return unit & xt_mask_for(range);
        if (!masked && (product & largest) >= (largest - range) % (range + 1))
            return product >> bits;
    }
    return 0;
}

/* A mask rejects up to half of the words, so this does not branch on the verdict. */
XT_INLINE void each_masked(xt_source *source, xt_column low, const uint64_t *ranges, void *out,
                           size_t count, size_t value_size) {
    uint32_t words[XT_CHUNK], masks[XT_CHUNK], kept[XT_CHUNK];
    for (size_t i = 0; i < count; i++)
        masks[i] = (uint32_t)xt_mask_for(ranges[i]);
    for (size_t made = 0, certain; (certain = count - made);) {
        xt_take_u32(source, words, certain);
        for (size_t k = 0; k < certain; k++) {
            const uint32_t candidate = kept[made] = words[k] & masks[made];
            made += candidate <= ranges[made];
        }
    }
    for (size_t i = 0; i < count; i++)
        write_value(out, i, value_size, (uint64_t)xt_whole(low, i) + kept[i]);
}

XT_INLINE void each_wide(xt_source *source, xt_column low, const uint64_t *ranges, void *out,
                         size_t count, size_t value_size, bool masked) {
    xt_buffer buffer;
    uint64_t all_bits = 0;
    size_t certain = 0;
    for (size_t i = 0; i < count; i++) {
        all_bits |= ranges[i];
        certain += ranges[i] != 0;
    }
    if (masked && all_bits <= UINT32_MAX && certain == count && count >= 16) {
        each_masked(source, low, ranges, out, count, value_size);
        return;
    }
    /* A range past 32 bits takes whole words, which cannot be drawn ahead among halves. */
    xt_reader from =
        xt_read_ahead(source, &buffer, all_bits > UINT32_MAX ? 0 : certain, XT_HALF_WORDS);
    for (size_t i = 0; i < count; i++)
        write_value(out, i, value_size,
                    (uint64_t)xt_whole(low, i) + xt_read_bounded(&from, ranges[i], masked));
    xt_stop_reading(&from, &buffer);
}

static void each(xt_source *source, const xt_draw *draw, const xt_column *given, const void *unused,
                 void *out, size_t count) {
    uint64_t ranges[XT_CHUNK], excluded = given[EXCLUDED].at->bits;
    const xt_column low = given[LOW], high = given[HIGH];
    const size_t size = draw->value_size;
    for (size_t i = 0; i < count; i++)
        ranges[i] = (uint64_t)xt_whole(high, i) - excluded - (uint64_t)xt_whole(low, i);
    if (size >= 4 && is_masked(draw))
        each_wide(source, low, ranges, out, count, size, true);
    else if (size >= 4)
        each_wide(source, low, ranges, out, count, size, false);
    int bits = xt_variant(draw->dialect) == XT_BOOLEAN ? 1 : 8 * (int)size;
    for (size_t i = 0; size < 4 && i < count; i++)
        write_value(out, i, size,
                    (uint64_t)xt_whole(low, i) +
                        read_narrow(source, ranges[i], bits, is_masked(draw)));
}

static void across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *given, void *out,
                   size_t count) {
    const size_t size = draw->value_size;
    const int narrow_bits = xt_variant(draw->dialect) == XT_BOOLEAN ? 1 : 8 * (int)size;
    xt_source source = {0};
    for (size_t i = 0; i < count; i++) {
        const uint64_t low = (uint64_t)xt_whole(given[LOW], i);
        const uint64_t range = (uint64_t)xt_whole(given[HIGH], i) - given[EXCLUDED].at->bits - low;
        uint64_t word;
        xt_reader from = xt_read_trial(&source, &trials[i], &word, range > UINT32_MAX);
        if (size >= 4 && range && range <= UINT32_MAX) {
            const xt_engine engine = xt_xoshiro_view(&trials[i]);
            const uint32_t half = xt_next_u32(&engine);
            memcpy(&word, &half, sizeof half);
            from.end += sizeof half;
        }
        source.unit_bits = 0;
        write_value(out, i, size,
                    low + (size >= 4 ? xt_read_bounded(&from, range, false)
                                     : read_narrow(&source, range, narrow_bits, false)));
    }
}

const xt_distribution xt_integers = {.type = XT_INT64,
                                     .parameter_count = 3,
                                     .each_is_safe = true,
                                     .prepare = prepare,
                                     .sampled = XT_EVERY_PARAMETER,
                                     .each = &(const xt_each){.sample = each, .across = across}};
