#include "document/merge.h"

typedef struct Settling {
    const Source *source;
    List *items;
    Lookup keys;
    const Node *merged; // the value of `<<`
} Settling;

// Closes the gap that `<<` leaves.
static nfk_status take_own_pairs(Settling *map, size_t first) {
    const Node **items = map->items->items;
    size_t kept = first;
    for (size_t i = first; i < map->items->count; i += 2) {
        const Node *key = items[i];
        if (key->type == NODE_LIST || key->type == NODE_MAP) {
            return FAIL_AT(map->source, key->line, NFK_BAD_DATA, "a key must be a word, not a list or a map");
        }
        LookupEntry *entry = nf_lookup_enter(&map->keys, key->text);
        if (!entry) return FAIL_NO_MEMORY(map->source);
        if (entry->value) {
            return FAIL_AT(map->source, key->line, NFK_BAD_DATA, "duplicate key \"%s\"; the first is on line %u",
                           key->text, ((const Node *)entry->value)->line);
        }
        entry->value = key;
        if (strcmp(key->text, "<<") == 0) {
            map->merged = items[i + 1];
        } else {
            items[kept++] = key;
            items[kept++] = items[i + 1];
        }
    }
    map->items->count = kept;
    return NFK_OK;
}

// The map's own keys win, and then those that were merged first.
static nfk_status merge(Settling *map, const Node *other) {
    if (other->type != NODE_MAP) {
        const Node *key = nf_lookup_find(&map->keys, "<<");
        return FAIL_AT(map->source, key->line, NFK_BAD_DATA, "<< must be given a map, or a list of maps");
    }
    for (size_t i = 0; i < other->count; i++) {
        const Node **pair = &other->items[2 * i];
        LookupEntry *entry = nf_lookup_enter(&map->keys, pair[0]->text);
        if (!entry) return FAIL_NO_MEMORY(map->source);
        if (entry->value) continue;
        entry->value = pair[0];
        if (!list_append(map->items, pair, 2, sizeof(const Node *))) return FAIL_NO_MEMORY(map->source);
    }
    return NFK_OK;
}

static nfk_status settle(Settling *map, size_t first) {
    TRY(take_own_pairs(map, first));
    if (!map->merged) return NFK_OK;
    if (map->merged->type != NODE_LIST) return merge(map, map->merged);
    for (uint32_t i = 0; i < map->merged->count; i++) TRY(merge(map, map->merged->items[i]));
    return NFK_OK;
}

nfk_status nf_map_settle(const Source *source, List *items, size_t first) {
    Settling map = {.source = source, .items = items};
    nfk_status status = settle(&map, first);
    nf_lookup_free(&map.keys);
    return status;
}
