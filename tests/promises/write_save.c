// Writes the scene that uses every area, in mid play, to standard output as a save.
#include <stdio.h>
#include <string.h>

#include "everything.h"

#define HEADING_BYTES 12 // of the file, and of a section
#define CHECKSUM_BYTES 8

static uint64_t section_size(const uint8_t *section) {
    uint64_t size;
    memcpy(&size, section + 4, sizeof size);
    return HEADING_BYTES + size;
}

// A section that is as an empty world's would promise nothing.
static int count_unused_sections(const uint8_t *bytes, uint64_t size, const uint8_t *empty) {
    int count = 0;
    const uint8_t *end = bytes + size - CHECKSUM_BYTES;
    for (bytes += HEADING_BYTES, empty += HEADING_BYTES; bytes < end; bytes += section_size(bytes)) {
        if (section_size(bytes) == section_size(empty) && memcmp(bytes, empty, section_size(bytes)) == 0) {
            fprintf(stderr, "tests/everything leaves the section %.4s empty\n", (const char *)bytes);
            count++;
        }
        empty += section_size(empty);
    }
    return count;
}

// Replacing a brain in mid action leaves a `cancelled` event for the next step to publish.
static void leave_news_waiting(nfk_world *world) {
    static const nfk_brain_line lines[] = {NFK_BRAIN_START("call"), NFK_BRAIN_STATE("call"),
                                           NFK_BRAIN_NODE(0, "action"), NFK_BRAIN_WORD("name", "shout")};
    nfk_agent_def def = nfk_agent_defaults(world);
    def.brain = "crier";
    def.position = ground(66, 45);
    MUST(world, nfk_brain_set(world, def.brain, lines, LENGTH_OF(lines), sizeof *lines, NULL));
    MUST(world, nfk_agent_create(world, &def, NULL));
    MUST(world, nfk_world_step(world));
    MUST(world, nfk_brain_set(world, def.brain, lines, LENGTH_OF(lines), sizeof *lines, NULL));
}

int main(void) {
    static uint8_t empty[1 << 16], bytes[1 << 20];
    uint64_t size;
    nfk_world *world = nfk_world_create(NULL, NULL);
    MUST(world, nfk_world_save(world, empty, sizeof empty, &size));
    build_everything(world, 12);
    while (nfk_world_steps(world) < 320) play_everything(world);
    leave_news_waiting(world);
    MUST(world, nfk_world_save(world, bytes, sizeof bytes, &size));
    nfk_world_destroy(world);
    return count_unused_sections(bytes, size, empty) == 0 && fwrite(bytes, 1, size, stdout) == size ? 0 : 1;
}
