#include "world/sections.h"

static void serialise_settings(Archive *archive, nfk_world *world) {
    Settings *settings = &world->content.settings;
    State *state = &world->content.state;
    nf_named_double(archive, "step_rate", &settings->step_rate, 1, MAX_STEP_RATE);
    nf_named_u64(archive, "seed", &settings->seed);
    nf_named_u32(archive, "path_budget", &settings->path_budget, UINT32_MAX);
    nf_named_u64(archive, "steps", &state->steps);
    nf_archive_require(archive, (double)state->steps < LONGEST_TIME / 2); // so that its times can be saved again
    nf_named_u64(archive, "random", &state->random.state);
}

static void serialise_symbols(Archive *archive, nfk_world *world) {
    nf_symbols_serialise(archive, nf_symbols_of(world));
}

const Section *nf_section(uint32_t index) {
    // clang-format off
    static const Section sections[] = {
        {"WRLD", .durable = serialise_settings},
        {"SYMB", .durable = serialise_symbols},

        {"LEVL", .durable = nf_level_section},
        {"STRM", .durable = nf_streaming_section},
        {"MESH", .durable = nf_meshes_section, .resume = nf_meshes_resume, .restart = nf_meshes_restart},
        {"EDIT", .durable = nf_dynamic_level_section},
        {"LINK", .durable = nf_links_section, .resume = nf_links_resume},

        {"KIND", .durable = nf_kinds_serialise},
        {"BODY", .durable = nf_bodies_serialise, .resume = nf_bodies_resume},

        {"CRWD", .durable = nf_crowd_serialise, .resume = nf_crowd_resume, .restart = nf_crowd_restart},

        {"GRUP", .durable = nf_groups_serialise, .resume = nf_groups_resume, .restart = nf_groups_restart},

        {"COMP", .durable = nf_components_serialise},

        {"SENS", .durable = nf_senses_serialise, .resume = nf_senses_resume, .restart = nf_senses_restart},
        {"FGHT", .durable = nf_combat_serialise},

        {"BRAN", .durable = nf_brains_serialise, .resume = nf_brains_resume},

        {"EVNT", .durable = nf_events_serialise},
        {"BLOB", .durable = nf_blobs_serialise},

        {"ROAD", .durable = nf_network_serialise, .is_level = true},
        {"TRAF", .durable = nf_traffic_serialise, .resume = nf_traffic_resume, .restart = nf_traffic_restart},
    };
    // clang-format on
    return index < COUNT_OF(sections) ? &sections[index] : NULL;
}

static uint64_t hash_sections(const nfk_world *world, bool of_level, uint64_t start) {
    Archive archive = {.mode = ARCHIVE_HASH, .hash = start};
    for (uint32_t i = 0; nf_section(i); i++) {
        const Section *section = nf_section(i);
        if (section->is_level != of_level) continue;
        section->durable(&archive, (nfk_world *)world); // hashing only reads
        if (section->resume) section->resume(&archive, (nfk_world *)world);
    }
    return archive.hash;
}

uint64_t nfk_world_hash(const nfk_world *world) {
    if (!world) return 0;
    if (!world->network_hash) ((nfk_world *)world)->network_hash = hash_sections(world, true, 0);
    return hash_sections(world, false, world->network_hash);
}
