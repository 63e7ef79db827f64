#include "buffer.h"

int xt_refuses_large_buffers;

size_t xt_open_large_buffer(xt_buffer *buffer) {
    void *block = xt_refuses_large_buffers ? NULL : xt_allocate(8 * (XT_BLOCK + XT_SPARE_WORDS));
    buffer->words = block ? block : buffer->on_stack;
    return block ? XT_BLOCK : XT_STACK_WORDS;
}
