#include "base/list.h"

static void *required(void *block) {
    if (!block) fail("out of memory");
    return block;
}

void *allocate_zeroed(size_t count, size_t item_size) {
    return required(calloc(count ? count : 1, item_size ? item_size : 1));
}

void *list_grown(void *items, uint32_t *capacity, uint32_t wanted, size_t item_size) {
    if (items && wanted <= *capacity) return items;
    uint64_t room = (uint64_t)wanted + wanted / 2 + 8;
    if (room > UINT32_MAX || room > SIZE_MAX / item_size) return required(NULL);
    *capacity = (uint32_t)room;
    return required(realloc(items, *capacity * item_size));
}
