// Saves the brains' definitions, the list of agents that run them, and the patrol groups.
#include "brain/save/save.h"
#include "brain/tactics/squads.h"

static void serialise_lines(Archive *archive, Line *lines) {
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        nf_named_u32(archive, "type", &lines[i].type, NFK_LINE_SUBTREE);
        nf_named_u32(archive, "depth", &lines[i].depth, UINT32_MAX);
        nf_named_u32(archive, "name", &lines[i].name, UINT32_MAX);
        nf_named_u32(archive, "word", &lines[i].word, UINT32_MAX);
        nf_named_double(archive, "number", &lines[i].number, -MAX_NUMBER, MAX_NUMBER);
    }
}

static void write_brain(Archive *archive, BrainLibrary *library, Brain *brain) {
    nf_named_u32(archive, "name", &brain->name, UINT32_MAX);
    nf_begin_list(archive, "lines", &brain->line_count, NFK_MAX_BRAIN_LINES);
    serialise_lines(archive, &library->lines.items[brain->first_line]);
}

// A stock brain is read like any other, so a world keeps the one that it was saved with.
static void read_brain(Archive *archive, BrainLibrary *library, const Symbols *symbols) {
    ARRAY(Line) lines = {0};
    nfk_symbol name = 0;
    nf_named_u32(archive, "name", &name, UINT32_MAX);
    BEGIN_LIST(archive, "lines", &lines, NFK_MAX_BRAIN_LINES);
    serialise_lines(archive, lines.items);
    if (nf_archive_require(archive, nf_symbol_text(symbols, name)[0] && nf_find_brain(library, name) == NONE)) {
        CompileContext context = {.memory = archive->memory, .symbols = symbols};
        nfk_status status = nf_library_add(library, (BrainSource){name, lines.items, lines.count}, &context);
        nf_archive_allocated(archive, status != NFK_NO_MEMORY);
        nf_archive_require(archive, status == NFK_OK);
    }
    ARRAY_FREE(archive->memory, &lines);
}

static void serialise_library(Archive *archive, BrainLibrary *library, const Symbols *symbols) {
    uint32_t count = library->brains.count;
    nf_begin_list(archive, "brains", &count, NFK_MAX_BRAINS);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        if (is_reading(archive)) {
            read_brain(archive, library, symbols);
        } else {
            write_brain(archive, library, &library->brains.items[i]);
        }
    }
}

// One record for each slot. The list ends with the last agent that has a brain, so that the hash does not depend on
// agents that are gone.
static void serialise_agents(Archive *archive, const BrainStep *step) {
    Brains *brains = step->brains;
    uint32_t count = brains->instances.count;
    while (count > 0 && !instance_at(brains, count - 1)) count--;
    nf_begin_list(archive, "agents", &count, step->context->entities->bodies.count);
    for (uint32_t slot = 0; nf_next_record(archive); slot++) {
        BrainInstance read = {0};
        nf_instance_serialise(archive, step, is_reading(archive) ? &read : &brains->instances.items[slot]);
        if (read.active && nf_archive_allocated(archive, ARRAY_RESIZE(archive->memory, &brains->instances, slot + 1))) {
            brains->instances.items[slot] = read;
        }
    }
}

// Reading appends the group's waypoints.
static void serialise_patrol_group(Archive *archive, Patrols *patrols, PatrolGroup *group) {
    nf_named_u32(archive, "name", &group->name, UINT32_MAX);
    nf_named_u32(archive, "visits", &group->visits, UINT32_MAX);
    nf_begin_list(archive, "waypoints", &group->count, NFK_MAX_GROUP_WAYPOINTS);
    if (is_reading(archive)) {
        group->first = patrols->waypoints.count;
        nf_archive_allocated(archive, ARRAY_RESIZE(archive->memory, &patrols->waypoints, group->first + group->count));
    }
    for (uint32_t i = group->first; nf_next_record(archive); i++) {
        nf_named_point3(archive, "point", &patrols->waypoints.items[i].place);
        nf_named_u32(archive, "last_visit", &patrols->waypoints.items[i].last_visit, UINT32_MAX);
    }
}

void nf_brains_serialise(Archive *archive, nfk_world *world) {
    StepContext context = nf_step_context(world);
    BrainStep step = nf_brain_step(world, &context);
    serialise_library(archive, &step.brains->library, context.symbols);
    serialise_agents(archive, &step);
    if (is_reading(archive) && archive->status == NFK_OK)
        nf_archive_allocated(archive, nf_squads_list_members(archive->memory, step.brains));
    nf_place_claims_serialise(archive, &step);
    BEGIN_LIST(archive, "patrol_groups", &step.brains->patrols.groups, NFK_MAX_WAYPOINT_GROUPS);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        serialise_patrol_group(archive, &step.brains->patrols, &step.brains->patrols.groups.items[i]);
    }
}

void nf_brains_resume(Archive *archive, nfk_world *world) {
    nf_serialise_u32(archive, &nf_brains_of(world)->first_searcher, UINT32_MAX);
}
