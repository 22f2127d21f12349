#include "text/lookup.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// FNV-1a, folded so that the low bits depend on all the others.
static size_t hash_name(const char *name) {
    uint64_t hash = 0xCBF29CE484222325;
    for (; *name; name++) hash = (hash ^ (uint8_t)*name) * 0x100000001B3;
    return (size_t)(hash ^ hash >> 32);
}

// The slot that holds the name, or the empty one where it belongs.
static LookupEntry *find_slot(const Lookup *lookup, const char *name) {
    size_t mask = lookup->capacity - 1;
    size_t at = hash_name(name) & mask;
    while (lookup->slots[at].name && strcmp(lookup->slots[at].name, name) != 0) at = (at + 1) & mask;
    return &lookup->slots[at];
}

static bool grow(Lookup *lookup) {
    Lookup grown = {.count = lookup->count, .capacity = lookup->capacity ? 2 * lookup->capacity : 16};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < lookup->capacity; i++) {
        if (lookup->slots[i].name) *find_slot(&grown, lookup->slots[i].name) = lookup->slots[i];
    }
    free(lookup->slots);
    *lookup = grown;
    return true;
}

const void *nf_lookup_find(const Lookup *lookup, const char *name) {
    return lookup->count ? find_slot(lookup, name)->value : NULL;
}

LookupEntry *nf_lookup_enter(Lookup *lookup, const char *name) {
    if (2 * lookup->count >= lookup->capacity && !grow(lookup)) return NULL;
    LookupEntry *entry = find_slot(lookup, name);
    if (!entry->name) {
        entry->name = name;
        lookup->count++;
    }
    return entry;
}

void nf_lookup_free(Lookup *lookup) {
    free(lookup->slots);
    *lookup = (Lookup){0};
}
