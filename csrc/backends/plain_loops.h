/* Loops that compilers vectorise well from plain C, once they know the backend's instructions. */
#include "engines/mt19937/mt19937.h"

OP void temper_singly(const uint32_t *restrict words, char *restrict out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word = xt_mt_temper(words[i]);
        memcpy(out + 4 * i, &word, 4);
    }
}

OP void pairs_singly(const uint32_t *restrict words, char *restrict out, size_t count,
                     bool uniform) {
    for (size_t i = 0; i < count; i++)
        xt_mt_put_pair(xt_mt_temper(words[2 * i]), xt_mt_temper(words[2 * i + 1]), out + 8 * i,
                       uniform);
}

KERNEL void top24(const uint32_t *restrict words, float *restrict out, size_t count) {
    XT_VECTOR_LOOP
    for (size_t i = 0; i < count; i++)
        out[i] = xt_top24(words[i]);
}

KERNEL void affine(double *values, size_t count, double shift, double scale) {
    XT_VECTOR_LOOP
    for (size_t i = 0; i < count; i++)
        values[i] = shift + scale * values[i];
}

KERNEL void affine32(float *values, size_t count, float shift, float scale) {
    XT_VECTOR_LOOP
    for (size_t i = 0; i < count; i++)
        values[i] = shift + scale * values[i];
}

/* Returns the smallest low half of a product, which tells whether any word was rejected. */
#ifndef lemire_group
OP uint32_t lemire_group(const uint32_t *restrict words, uint32_t span, uint64_t low,
                         void *restrict out, bool wide) {
    uint32_t smallest = UINT32_MAX;
    for (size_t i = 0; i < XT_LEMIRE_GROUP; i++) {
        uint64_t product = (uint64_t)words[i] * span;
        uint32_t remainder = words[i] * span;
        smallest = remainder < smallest ? remainder : smallest;
        if (wide)
            ((uint64_t *)out)[i] = low + (product >> 32);
        else
            ((uint32_t *)out)[i] = (uint32_t)low + (uint32_t)(product >> 32);
    }
    return smallest;
}
#endif

KERNEL size_t lemire_groups(const uint32_t *words, size_t count, uint32_t span, uint32_t threshold,
                            uint64_t low, void *out, size_t value_size) {
    size_t made = 0;
    for (; made + XT_LEMIRE_GROUP <= count; made += XT_LEMIRE_GROUP) {
        char *group = (char *)out + made * value_size;
        uint32_t smallest = value_size == 8 ? lemire_group(words + made, span, low, group, true)
                                            : lemire_group(words + made, span, low, group, false);
        if (smallest < threshold)
            break;
    }
    return made;
}
