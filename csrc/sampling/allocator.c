#include "allocator.h"
#include "shared_words.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#define this_thread GetCurrentThreadId
#else
#include <pthread.h>
#define this_thread pthread_self
#endif

/* A room is a stack of blocks, each after its header. The room's own header is the lowest. */
typedef struct header {
    _Alignas(16) struct header *below;
    size_t end; /* of its block, in bytes from the start of the room */
    bool is_released;
} header;

typedef struct {
    header *top;
    header lowest;
} room;

/* A thread finds its room by searching this list. A thread-local variable would not do, since glibc
 * gets those of a loaded library from malloc. */
static size_t owners[XT_MOST_THREADS], room_count;
static room *rooms[XT_MOST_THREADS];

static room *own_room(void) {
    const size_t count = XT_PEEK(room_count);
    const size_t thread = (size_t)this_thread();
    for (size_t i = 0; i < count; i++)
        if (XT_PEEK(owners[i]) == thread)
            return rooms[i];
    return NULL;
}

void xt_give_room(size_t thread, void *memory) {
    room *empty = memory;
    *empty = (room){.top = &empty->lowest, .lowest.end = sizeof *empty};
    rooms[room_count] = empty;
    XT_PUBLISH(owners[room_count], thread);
    XT_PUBLISH(room_count, room_count + 1);
}

void xt_take_back_rooms(void) {
    for (size_t i = 0; i < room_count; i++)
        XT_PUBLISH(owners[i], 0); /* a new thread may get the same id */
    XT_PUBLISH(room_count, 0);
}

static void *push_block(room *own, size_t bytes) {
    const size_t start = own->top->end;
    if (bytes > XT_ROOM_BYTES || start + sizeof(header) + bytes > XT_ROOM_BYTES)
        return NULL;
    header *added = (header *)((char *)own + start);
    *added = (header){.below = own->top, .end = start + sizeof *added + (bytes + 15) / 16 * 16};
    own->top = added;
    return added + 1;
}

void *xt_allocate(size_t bytes) {
    room *own = own_room();
    return own ? push_block(own, bytes) : malloc(bytes);
}

void xt_release(void *block) {
    if (!block)
        return;
    room *own = own_room();
    if (!own) {
        free(block);
        return;
    }
    assert((size_t)((char *)block - (char *)own) <= own->top->end);
    ((header *)block)[-1].is_released = true;
    while (own->top->is_released)
        own->top = own->top->below;
}
