#include "buffer.h"

size_t xt_large_buffer_bytes = 8 * (XT_BLOCK + XT_SPARE_WORDS);

size_t xt_open_large_buffer(xt_buffer *buffer) {
    assert(xt_large_buffer_bytes >= 8 * (XT_BLOCK + XT_SPARE_WORDS));
    void *block = malloc(xt_large_buffer_bytes);
    buffer->words = block ? block : buffer->on_stack;
    return block ? XT_BLOCK : XT_STACK_WORDS;
}
