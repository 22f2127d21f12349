// Saves. The checksum is mended first, so that every change reaches the sections' readers.
#include <stdlib.h>
#include <string.h>

#include "exercise.h"

#define CHECKSUM_BYTES 8
#define HEADING_BYTES 12 // of the file, and of a section
#define EMPTY_SECTION 16 // bytes: no more than its counts

// FNV-1a, as docs/saving.md gives it.
static void mend_checksum(uint8_t *bytes, size_t size) {
    uint64_t sum = 0xcbf29ce484222325U;
    size -= CHECKSUM_BYTES;
    for (size_t i = 0; i < size; i++) sum = (sum ^ bytes[i]) * 0x100000001b3U;
    for (size_t i = 0; i < CHECKSUM_BYTES; i++) bytes[size + i] = (uint8_t)(sum >> (8 * i));
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static uint32_t draw(uint64_t *state, size_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 33) % bound);
}

// A place in a section that is drawn evenly, so that the long lists of points do not get all the attention.
static size_t draw_place(const uint8_t *data, size_t size, uint64_t *state) {
    size_t place = 0, seen = 0;
    for (size_t at = HEADING_BYTES; at + HEADING_BYTES + CHECKSUM_BYTES < size;) {
        uint64_t length;
        memcpy(&length, data + at + 4, sizeof length);
        at += HEADING_BYTES;
        if (length > size - CHECKSUM_BYTES - at) break;
        if (length > EMPTY_SECTION && draw(state, ++seen) == 0) place = at + draw(state, length);
        at += length;
    }
    return place;
}

// Most changes keep the length, since an insertion nearly always breaks a section, and are of the sort that passes a
// check of range: a count or an index that is a little off, or a field that is none, zero or another's value.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    uint64_t state = seed;
    size_t place = draw_place(data, size, &state), width = draw(&state, 2) ? 4 : 8;
    if (place == 0) return LLVMFuzzerMutate(data, size, most);
    size_t earlier = draw(&state, 256);
    switch (draw(&state, 12)) {
    case 0: return LLVMFuzzerMutate(data, size, most);
    case 1: memset(data + place, 0xff, 4); break;
    case 2: memset(data + place, 0, width); break;
    case 3: memmove(data + place, data + (place > earlier ? place - earlier : 0), width); break;
    case 4:
    case 5: LLVMFuzzerMutate(data + place, width, width); break;
    case 6:
    case 7: data[place] = (uint8_t)draw(&state, 8); break;
    default: data[place] = (uint8_t)(data[place] + (draw(&state, 2) ? 1 : -1));
    }
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = size < CHECKSUM_BYTES ? NULL : malloc(size);
    if (!bytes) return 0;
    mend_checksum(memcpy(bytes, data, size), size);

    Budget budget = {0};
    nfk_world *world = make_world(&budget, nfk_world_defaults());
    uint64_t empty = nfk_world_hash(world);
    nfk_status status = nfk_world_load(world, bytes, size);
    free(bytes);
    if (status == NFK_OK) exercise(world, &budget, 6);
    EXPECT(status == NFK_OK || nfk_world_hash(world) == empty, world);
    end_world(world, &budget);
    return 0;
}
