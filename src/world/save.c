// Saving and loading a world.
#include "base/tasks.h"
#include "save/format1/format1.h"
#include "world/sections.h"
#include "world/stamp.h"

#define STAMP_TAG "stmp"

typedef struct {
    char letters[5];
} Tag;

static Tag resume_tag(const Section *section) {
    Tag tag = {{0}};
    for (int i = 0; i < 4; i++) tag.letters[i] = (char)(section->tag[i] - 'A' + 'a');
    return tag;
}

static uint64_t own_stamp(void) {
    return scramble(PINNED_STAMP + hash_text(NFK_VERSION));
}

static void write_section(Archive *archive, const char *tag, SectionSerialiser *serialise, nfk_world *world) {
    nf_begin_section(archive, tag);
    serialise(archive, world);
    nf_end_block(archive);
}

static void write_stamp(Archive *archive, nfk_world *world) {
    (void)world;
    uint64_t stamp = own_stamp();
    nf_serialise_u64(archive, &stamp);
}

static void write_sections(Archive *archive, void *world) {
    for (uint32_t i = 0; nf_section(i); i++) write_section(archive, nf_section(i)->tag, nf_section(i)->durable, world);
    write_section(archive, STAMP_TAG, write_stamp, world);
    for (uint32_t i = 0; nf_section(i); i++) {
        const Section *section = nf_section(i);
        if (section->resume) write_section(archive, resume_tag(section).letters, section->resume, world);
    }
}

nfk_status nfk_world_save(nfk_world *world, void *buffer, uint64_t capacity, uint64_t *size) {
    REQUIRE_WORLD(world);
    REQUIRE_GIVEN(&world->error, size);
    *size = nf_container_write(NULL, write_sections, world);
    if (!buffer) return NFK_OK;
    if (capacity < *size)
        return FAIL(&world->error, NFK_LIMIT, "the buffer is too small for %.0f bytes", (double)*size);
    nf_container_write(buffer, write_sections, world);
    return NFK_OK;
}

static nfk_status read_durable(Container *file, const Section *section, nfk_world *world, nfk_error *error) {
    Archive archive = nf_container_section(file, section->tag, &world->memory);
    section->durable(&archive, world);
    return nf_section_outcome(&archive, section->tag, error);
}

static nfk_status read_resume(Container *file, const Section *section, nfk_world *world, nfk_error *error) {
    if (!section->resume) return NFK_OK;
    Archive archive = nf_container_section(file, resume_tag(section).letters, &world->memory);
    section->resume(&archive, world);
    nf_archive_require(&archive, archive.position == archive.end);
    return nf_section_outcome(&archive, resume_tag(section).letters, error);
}

static nfk_status restart(const Section *section, nfk_world *world, nfk_error *error) {
    Archive outcome = {.status = section->restart ? section->restart(world) : NFK_OK};
    return nf_section_outcome(&outcome, section->tag, error);
}

static nfk_status read_sections(Container *file, bool resumes, nfk_world *world, nfk_error *error) {
    for (uint32_t i = 0; nf_section(i); i++) TRY(read_durable(file, nf_section(i), world, error));
    for (uint32_t i = 0; nf_section(i); i++) {
        TRY(resumes ? read_resume(file, nf_section(i), world, error) : restart(nf_section(i), world, error));
    }
    Flaw flaw = nf_world_validate(world);
    return flaw ? FAIL(error, NFK_BAD_DATA, "the save is malformed, as it breaks the rule at %s", flaw) : NFK_OK;
}

// Reads into a world of its own, so that a failure changes nothing.
static nfk_status load_content(nfk_world *world, Container *file, bool resumes) {
    nfk_world_def def;
    TRY(nfk_world_get_def(world, &def, sizeof def));
    nfk_world *loaded = nfk_world_create(&def, &world->error);
    if (!loaded) return NFK_NO_MEMORY;
    nfk_status status = read_sections(file, resumes, loaded, &world->error);
    if (status == NFK_OK) {
        Content replaced = world->content;
        world->content = loaded->content;
        loaded->content = replaced;
        world->steps_owed = 0;
        nf_world_level_changed(world);
        nf_network_replaced(world);
        nf_world_state_replaced(world);
    }
    nfk_world_destroy(loaded);
    return status;
}

static bool has_own_stamp(Container *file) {
    uint64_t stamp = 0;
    Archive archive = nf_container_section(file, STAMP_TAG, NULL);
    nf_serialise_u64(&archive, &stamp);
    return stamp == own_stamp();
}

// The checksum has ruled out damage. So resume sections that do not fit come from a build with the same stamp but
// different tuning, and are dropped like another release's.
static nfk_status load_container(nfk_world *world, Container *file) {
    nfk_error earlier = world->error;
    nfk_status status = has_own_stamp(file) ? load_content(world, file, true) : NFK_BAD_DATA;
    if (status != NFK_BAD_DATA) return status;
    world->error = earlier; // the load has not failed yet
    return load_content(world, file, false);
}

static nfk_status load_bytes(nfk_world *world, const uint8_t *bytes, uint64_t size, Bytes *upgraded) {
    Container file;
    TRY(nf_container_open(&file, bytes, size, &world->error));
    Archive region = nf_container_section(&file, REGION_TAG, NULL);
    if (region.position != region.end)
        return FAIL(&world->error, NFK_BAD_DATA, "this is a stored region, not a saved world; use nfk_tiles_load");
    if (file.version == 1) {
        TRY(nf_format1_upgrade(&world->memory, &file, upgraded, &world->error));
        TRY(nf_container_open(&file, upgraded->items, upgraded->count, &world->error));
    }
    return load_container(world, &file);
}

nfk_status nfk_world_load(nfk_world *world, const void *bytes, uint64_t size) {
    REQUIRE_WORLD(world);
    if (size > 0) REQUIRE_GIVEN(&world->error, bytes);
    Bytes upgraded = {0};
    fenv_t hosts = enter_standard_math();
    nfk_status status = load_bytes(world, bytes, size, &upgraded);
    leave_standard_math(&hosts);
    ARRAY_FREE(&world->memory, &upgraded);
    return status;
}
