/* Room for the words of one step, or for anything else too large for a small stack.
 *
 * A short step uses the room in the struct. A longer one has an allocated block until it ends, and
 * if there is none, it is a short one. Nothing is shared or kept, so neither another thread nor a
 * signal handler that draws in the middle of a step can meet a buffer in use. */
#ifndef XT_BUFFER_H
#define XT_BUFFER_H
#include "allocator.h"

#define XT_STACK_WORDS 512
/* Beyond a buffer's size: for a half word that was waiting, a sentinel, or a last attempt. */
#define XT_SPARE_WORDS 8

typedef struct {
    void *words;
    _Alignas(16) uint64_t on_stack[XT_STACK_WORDS + XT_SPARE_WORDS];
} xt_buffer;

/* Returns the buffer's size in 64-bit words: XT_STACK_WORDS or XT_BLOCK. */
size_t xt_open_large_buffer(xt_buffer *buffer);

/* Likewise. The size may be less than is wanted. */
XT_INLINE size_t xt_open_buffer(xt_buffer *buffer, size_t wanted) {
    if (XT_UNLIKELY(wanted > XT_STACK_WORDS))
        return xt_open_large_buffer(buffer);
    buffer->words = buffer->on_stack;
    return XT_STACK_WORDS;
}

XT_INLINE void xt_close_buffer(xt_buffer *buffer) {
    if (XT_UNLIKELY(buffer->words != buffer->on_stack))
        xt_release(buffer->words);
}

#endif
