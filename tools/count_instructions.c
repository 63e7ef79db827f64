/* A plugin for qemu-user 7.2. Between two calls of getppid it counts the instructions of one
 * thread, and the branches that a simple predictor gets wrong. It appends both to the file in
 * COUNTS_FILE, and then a line for each block of code that ran often: its address and its two
 * counts. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Debian does not ship qemu-plugin.h. */
typedef void block_callback(unsigned cpu, void *data);
typedef void syscall_callback(uint64_t plugin, unsigned cpu, int64_t number);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*)(uint64_t, void *translation));
void qemu_plugin_register_vcpu_tb_exec_cb(void *translation, block_callback *, int flags, void *);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t plugin, syscall_callback *);
size_t qemu_plugin_tb_n_insns(const void *translation);
uint64_t qemu_plugin_tb_vaddr(const void *translation);
int qemu_plugin_version = 1;

typedef struct block {
    uint64_t address, length, runs, misses;
    const struct block *first_successor;
    bool branches;
    struct block *earlier;
} block;

/* A guess gives way when it is wrong twice running. */
typedef struct {
    const block *successor;
    bool was_right;
} guess;

#define GUESS_BITS 20
#define HISTORY_BITS 12

static guess guesses[1 << GUESS_BITS];
static block *newest, *running;
static uint64_t history;
static int64_t getppid_number;
static bool counting;

static void predict(block *from, const block *to) {
    if (!from->first_successor)
        from->first_successor = to;
    if (!(from->branches |= from->first_successor != to))
        return;
    const uint64_t context = from->address << HISTORY_BITS | history % (1 << HISTORY_BITS);
    guess *known = &guesses[context * UINT64_C(0x9E3779B97F4A7C15) >> (64 - GUESS_BITS)];
    const bool is_right = known->successor == to;
    from->misses += !is_right;
    if (!known->was_right)
        known->successor = to;
    known->was_right = is_right;
    history = 2 * history + (to == from->first_successor);
}

static void enter_block(unsigned cpu, void *data) {
    block *next = data;
    if (!counting)
        return;
    if (running)
        predict(running, next);
    next->runs++;
    running = next;
}

static void meet_block(uint64_t plugin, void *translation) {
    block *met = malloc(sizeof *met);
    *met = (block){.address = qemu_plugin_tb_vaddr(translation),
                   .length = qemu_plugin_tb_n_insns(translation),
                   .earlier = newest};
    qemu_plugin_register_vcpu_tb_exec_cb(translation, enter_block, 0, newest = met);
}

static void report(void) {
    FILE *file = fopen(getenv("COUNTS_FILE"), "a");
    uint64_t instructions = 0, misses = 0;
    for (const block *each = newest; each; each = each->earlier)
        instructions += each->runs * each->length, misses += each->misses;
    fprintf(file, "total %" PRIu64 " %" PRIu64 "\n", instructions, misses);
    for (block *each = newest; each; each->runs = each->misses = 0, each = each->earlier)
        if (each->runs >= 100)
            fprintf(file, "%" PRIx64 " %" PRIu64 " %" PRIu64 "\n", each->address,
                    each->runs * each->length, each->misses);
    fclose(file);
}

static void meet_syscall(uint64_t plugin, unsigned cpu, int64_t number) {
    if (number == getppid_number && !(counting = !counting))
        report(), running = NULL;
}

int qemu_plugin_install(uint64_t plugin, const char *const *target, int count, char **arguments) {
    getppid_number = strcmp(*target, "x86_64") == 0 ? 110 : 173;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, meet_block);
    qemu_plugin_register_vcpu_syscall_cb(plugin, meet_syscall);
    return 0;
}
