// Saves. The checksum is mended first, so that every change reaches the sections' readers.
#include <stdlib.h>
#include <string.h>

#include "exercise.h"

#define CHECKSUM_BYTES 8

// FNV-1a, as docs/saving.md gives it.
__attribute__((no_sanitize("coverage"))) static void mend_checksum(uint8_t *bytes, size_t size) {
    uint64_t sum = 0xcbf29ce484222325U;
    size -= CHECKSUM_BYTES;
    for (size_t i = 0; i < size; i++) sum = (sum ^ bytes[i]) * 0x100000001b3U;
    for (size_t i = 0; i < CHECKSUM_BYTES; i++) bytes[size + i] = (uint8_t)(sum >> (8 * i));
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

// Most changes stay within a few bytes and keep the length: an insertion nearly always breaks a section's size.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    const size_t window = 8;
    if (seed % 16 == 0 || size <= window) return LLVMFuzzerMutate(data, size, most);
    LLVMFuzzerMutate(data + seed / 16 % (size - window), window, window);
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
