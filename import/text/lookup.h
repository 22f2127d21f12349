// A hash table from names to values. It starts zeroed, and borrows its names.
#pragma once

#include <stddef.h>

typedef struct LookupEntry {
    const char *name; // null in an empty slot
    const void *value;
} LookupEntry;

typedef struct Lookup {
    LookupEntry *slots;
    size_t count, capacity;
} Lookup;

// The value of that name, or null.
const void *nf_lookup_find(const Lookup *lookup, const char *name);

// The entry of that name. A new one has a null value. Returns null if memory has run out.
LookupEntry *nf_lookup_enter(Lookup *lookup, const char *name);

void nf_lookup_free(Lookup *lookup);
