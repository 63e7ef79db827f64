/* Lemire's scaling for both x86 widths. From plain C, compilers multiply each word twice, and GCC
 * does it with 64-bit multiplications. The backend supplies the operations named in capitals. */

OP __m128i min_of_halves(__m256i x) {
    return _mm_min_epu32(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1));
}

#define lemire_group x86_lemire_group
OP uint32_t lemire_group(const uint32_t *words, uint32_t span, uint64_t low, void *out, bool wide) {
    const vu64 spans = span + (vu64){0};
    vu32 smallest = ~(vu32){0};
    if (wide) {
        XT_UNROLL_BY(16)
        for (size_t i = 0; i < XT_LEMIRE_GROUP; i += LANES) {
            vu64 products = MULTIPLY_LOW_HALVES(LOAD_WIDENED(words + i), spans);
            vu64 values = low + (products >> 32);
            smallest = MIN_U32(smallest, products);
            memcpy((uint64_t *)out + i, &values, sizeof values);
        }
    } else {
        XT_UNROLL
        for (size_t i = 0; i < XT_LEMIRE_GROUP; i += 2 * LANES) {
            vu64 pairs;
            memcpy(&pairs, words + i, sizeof pairs);
            vu64 first = MULTIPLY_LOW_HALVES(pairs, spans);
            vu64 second = MULTIPLY_LOW_HALVES(swap_halves(pairs), spans);
            vu32 values = (uint32_t)low + JOIN_HALVES(swap_halves(first), second);
            smallest = MIN_U32(smallest, MIN_U32(first, second));
            memcpy((uint32_t *)out + i, &values, sizeof values);
        }
    }
    /* Only the low half of each 64-bit lane has seen the low halves of products. */
    __m128i four = FOLD_TO_128_BITS(smallest);
    return (uint32_t)_mm_cvtsi128_si32(_mm_min_epu32(four, _mm_unpackhi_epi64(four, four)));
}
