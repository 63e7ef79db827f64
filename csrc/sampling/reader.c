#include "reader.h"

#define WORDS_BETWEEN_QUESTIONS (1 << 18)

XT_INLINE bool is_stopped(xt_source *source) {
    if (XT_UNLIKELY(++source->single_words % WORDS_BETWEEN_QUESTIONS == 0) && !source->stopped &&
        source->carry_on)
        source->stopped = !source->carry_on(source);
    return XT_UNLIKELY(source->stopped);
}

uint64_t xt_single_u64(xt_source *source) {
    source->bits_drawn += 64;
    return is_stopped(source) ? xt_splitmix64(source->single_words) : xt_next_u64(&source->engine);
}

uint32_t xt_single_u32(xt_source *source) {
    source->bits_drawn += 32;
    return is_stopped(source) ? (uint32_t)xt_splitmix64(source->single_words)
                              : xt_next_u32(&source->engine);
}

void xt_take_gathered(xt_source *source, void *out, size_t count, xt_word_form form) {
    const uint64_t *words = (const uint64_t *)source->gathered;
    if (form == XT_UNIFORMS)
        for (size_t i = 0; i < count; i++)
            ((double *)out)[i] = xt_top53(words[i]);
    else
        memcpy(out, source->gathered, count * xt_word_size(form));
    source->gathered += count * xt_word_size(form);
}
