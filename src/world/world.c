#include "world/world.h"
#include "crowd/sleep.h"

const char *nfk_version(void) {
    return NFK_VERSION;
}

void nfk_world_def_init(nfk_world_def *def, uint32_t size) {
    nfk_world_def whole = {.axes = NFK_AXES_Y_UP, .units_per_metre = 1, .step_rate = 30, .catch_up_steps = 8};
    INIT_DEF(def, size, whole);
}

static nfk_status take_world_def(const nfk_world_def *given, nfk_world_def *def, nfk_error *error) {
    TRY(TAKE_DEF(error, given, def));
    TRY(nf_check_range(error, "axes", def->axes, NFK_AXES_Y_UP, NFK_AXES_Y_DOWN_2D));
    TRY(nf_check_range(error, "units_per_metre", def->units_per_metre, MIN_UNITS_PER_METRE, MAX_UNITS_PER_METRE));
    TRY(nf_check_range(error, "step_rate", def->step_rate, 1, MAX_STEP_RATE));
    TRY(nf_check_range(error, "catch_up_steps", def->catch_up_steps, 1, UINT32_MAX));
    if (!def->allocator.allocate != !def->allocator.release) {
        return FAIL(error, NFK_INVALID, "an allocator needs both allocate and release");
    }
    if (!def->allocator.allocate) def->allocator = nf_memory_default();
    return NFK_OK;
}

nfk_world *nfk_world_create(const nfk_world_def *def, nfk_error *error) {
    nfk_world_def whole = nfk_world_defaults();
    if (take_world_def(def, &whole, error) != NFK_OK) return NULL;
    nfk_world *world = nf_allocate_zeroed(&whole.allocator, sizeof *world);
    if (!world) {
        nf_set_error(error, NFK_NO_MEMORY, "out of memory");
        return NULL;
    }
    world->content.settings = (Settings){whole.step_rate, whole.seed, whole.path_budget};
    world->frame = (Frame){whole.axes, whole.units_per_metre};
    world->content.state.random.state = scramble(whole.seed);
    world->memory = whole.allocator;
    world->tasks = whole.tasks;
    world->clock = whole.clock;
    world->catch_up_steps = whole.catch_up_steps;
    world->content.state.combat.rules.respawn = NEVER;
    nf_links_init(&world->content.state.links);
    nf_nav_scratch_init(&world->memory, &world->nav_scratch);
    nf_sense_scratch_init(&world->memory, &world->sense_scratch);
    nf_crowd_scratch_init(&world->memory, &world->crowd_scratch);
    nf_brain_scratch_init(&world->memory, &world->brain_scratch);
    return world;
}

void nf_state_free(const Memory *memory, State *state) {
#define FREE(array) ARRAY_FREE(memory, &state->array);
    STATE_ARRAYS(FREE)
#undef FREE
}

static void free_content(const Memory *memory, Content *content) {
    nf_level_free(memory, &content->level);
    nf_meshes_free(memory, &content->meshes);
    nf_network_free(memory, &content->network);
    nf_network_free(memory, &content->next_network);
    nf_state_free(memory, &content->state);
}

void nfk_world_destroy(nfk_world *world) {
    if (!world) return;
    Memory memory = world->memory;
    free_content(&memory, &world->content);
    nf_nav_scratch_free(&memory, &world->nav_scratch);
    nf_reprojections_free(&memory, &world->reprojections);
    nf_spatial_free(&memory, &world->spatial);
    for (EntityKind kind = 0; kind < ENTITY_KINDS; kind++) nf_locator_free(&memory, &world->locators[kind]);
    nf_crowd_scratch_free(&memory, &world->crowd_scratch);
    nf_group_scratch_free(&memory, world->group_scratch);
    nf_traffic_scratch_free(&memory, &world->traffic_scratch);
    nf_sense_scratch_free(&memory, &world->sense_scratch);
    nf_brain_scratch_free(&world->brain_scratch);
    nf_published_events_free(&memory, &world->published);
    nf_arena_free(&memory, &world->arena);
    ARRAY_FREE(&memory, &world->canvas.lines);
    ARRAY_FREE(&memory, &world->canvas.triangles);
    nf_release(&memory, world, sizeof *world);
}

void nf_world_state_replaced(nfk_world *world) {
    note_all_moves(nf_entities_of(world));
    nf_crowd_forget_search(&world->crowd_scratch);
    nf_crowd_unsettle(nf_crowd_of(world), &world->spatial);
    forget_fixtures(&world->traffic_scratch);
    nf_published_events_clear(&world->published);
}

void nf_world_meshes_changed(nfk_world *world) {
    note_moves(nf_entities_of(world), ENTITY_AGENT); // those on changed tiles are re-projected
    world->edits++;
    nf_crowd_forget_meshes(&world->crowd_scratch);
    world->content.state.links.revision = new_revision(nf_nav_of(world)); // their ends must be found again
}

void nf_world_level_changed(nfk_world *world) {
    world->level_revision++;
    nf_world_meshes_changed(world);
}

nfk_status nfk_world_get_def(const nfk_world *world, nfk_world_def *def, uint32_t size) {
    if (!world || !def || size != sizeof *def) return NFK_INVALID;
    const Settings *settings = &world->content.settings;
    nfk_world_def whole = {
        .axes = world->frame.axes,
        .units_per_metre = world->frame.units_per_metre,
        .step_rate = settings->step_rate,
        .seed = settings->seed,
        .path_budget = settings->path_budget,
        .catch_up_steps = world->catch_up_steps,
        .allocator = world->memory,
        .tasks = world->tasks,
        .clock = world->clock,
    };
    whole.size = size;
    *def = whole;
    return NFK_OK;
}

nfk_vec3 nfk_world_from_metres(const nfk_world *world, nfk_vec3 point) {
    return point_out(nf_frame_of(world), point);
}

nfk_vec3 nfk_world_to_metres(const nfk_world *world, nfk_vec3 point) {
    return point_in(nf_frame_of(world), point);
}

const char *nfk_world_error(const nfk_world *world) {
    return world ? world->error.message : "the world is null";
}

nfk_status nfk_world_set_error(nfk_world *world, nfk_status status, const char *message) {
    REQUIRE_WORLD(world);
    nfk_error error; // the message may be the world's own
    nf_set_error(&error, status, "%s", message ? message : nfk_status_name(status));
    world->error = error;
    return status;
}

uint64_t nfk_world_steps(const nfk_world *world) {
    return world ? world->content.state.steps : 0;
}

double nfk_world_time(const nfk_world *world) {
    return world ? (double)world->content.state.steps / world->content.settings.step_rate : 0;
}
