#include "base/shared.h"

#include <string.h>

#include "base/random.h"

static void *record_at(const RawArray *records, size_t size, uint32_t number) {
    return (char *)records->items + size * number;
}

static uint32_t *bucket_for(Sharing *sharing, const void *value, size_t size) {
    uint64_t hash = 0;
    for (size_t at = 0; at + sizeof hash <= size; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)value + at, sizeof word);
        hash = scramble(hash + word);
    }
    return &sharing->buckets[hash % SHARED_BUCKETS];
}

bool nf_shared_reserve(const Memory *memory, Sharing *sharing, RawArray *records, size_t size) {
    uint32_t count = records->count ? records->count : 1;
    return nf_array_grow(memory, records, size, count + 1) && ARRAY_RESERVE(memory, &sharing->shares, count + 1) &&
           nf_array_resize(memory, records, size, count) && ARRAY_RESIZE(memory, &sharing->shares, count);
}

static uint32_t take(Sharing *sharing, RawArray *records, size_t size, const void *value) {
    Share *shares = sharing->shares.items;
    uint32_t *bucket = bucket_for(sharing, value, size);
    uint32_t number = *bucket;
    while (number && memcmp(record_at(records, size, number), value, size) != 0) number = shares[number].next;
    if (!number) {
        if (sharing->first_free) {
            number = sharing->first_free;
            sharing->first_free = shares[number].next;
        } else {
            number = records->count++;
            sharing->shares.count++;
        }
        memcpy(record_at(records, size, number), value, size);
        shares[number] = (Share){.next = *bucket};
        *bucket = number;
    }
    shares[number].users++;
    return number;
}

static void give_up(Sharing *sharing, const RawArray *records, size_t size, uint32_t number) {
    Share *shares = sharing->shares.items;
    if (--shares[number].users > 0) return;
    uint32_t *link = bucket_for(sharing, record_at(records, size, number), size);
    while (*link != number) link = &shares[*link].next;
    *link = shares[number].next;
    shares[number].next = sharing->first_free;
    sharing->first_free = number;
}

void nf_shared_replace(Sharing *sharing, RawArray *records, size_t size, uint32_t *number, const void *value) {
    uint32_t former = *number;
    if (former && value && memcmp(record_at(records, size, former), value, size) == 0) return;
    *number = value ? take(sharing, records, size, value) : 0;
    if (former) give_up(sharing, records, size, former);
}
