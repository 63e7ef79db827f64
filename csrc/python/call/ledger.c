#include "ledger.h"
#include "shared_words.h"

static size_t hash_of(const char *text) {
    return (size_t)xt_fnv1a64((const uint8_t *)text, strlen(text));
}

Label label_of(const char *title, const char *detail, const char *note) {
    return (Label){title, detail, note, (hash_of(title) + 31 * hash_of(detail)) | 1};
}

static size_t place_of(xt_ledger *ledger, const Label *label) {
    for (size_t tries = 0; tries < XT_ENTRIES - 1; tries++) {
        const size_t place = 1 + (label->hash / 2 + tries) % (XT_ENTRIES - 1);
        xt_entry *entry = &ledger->entries[place];
        if (XT_PEEK(entry->hash) == label->hash)
            return place;
        if (!XT_PEEK(entry->is_claimed) && !XT_EXCHANGE(entry->is_claimed, 1)) {
            snprintf(entry->words, sizeof entry->words, "%.100s%c%.240s%c%.400s", label->title, 0,
                     label->detail, 0, label->note);
            XT_PUBLISH_LAST(entry->hash, label->hash);
            return place;
        }
    }
    return 0;
}

void add_to_ledger(xt_ledger *ledger, size_t lane, const Label *label, double seconds) {
    xt_counter *counter = &ledger->counters[lane % XT_LANES][place_of(ledger, label)];
    XT_ADD_TO(counter->count, 1);
    XT_ADD_TO(counter->nanoseconds, nanoseconds_in(seconds));
}

void xt_count_in_ledger(xt_ledger *ledger, const char *title, const char *detail,
                        const char *note) {
    const Label label = label_of(title, detail, note);
    add_to_ledger(ledger, 0, &label, 0);
}

void xt_keep_difference(xt_ledger *ledger, const char *text) {
    if (!XT_EXCHANGE(ledger->has_difference, 1))
        snprintf(ledger->difference, sizeof ledger->difference, "%s", text);
}
