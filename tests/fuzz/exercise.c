#include "exercise.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_BYTES (16 << 20)
#define MOST_AGENTS 8 // that are asked about

void fail(const char *what, const nfk_world *world) {
    fprintf(stderr, "expected %s; the last error was: %s\n", what, world ? nfk_world_error(world) : "none");
    abort();
}

static void *allocate(void *context, uint64_t bytes) {
    Budget *budget = context;
    if (bytes > MOST_BYTES - budget->held) {
        budget->refused = true;
        return NULL;
    }
    budget->held += bytes;
    return malloc(bytes);
}

static void release(void *context, void *block, uint64_t bytes) {
    ((Budget *)context)->held -= bytes;
    free(block);
}

nfk_world *make_world(Budget *budget, nfk_world_def def) {
    def.allocator = (nfk_allocator){allocate, release, budget};
    nfk_world *world = nfk_world_create(&def, NULL);
    EXPECT(world, NULL);
    return world;
}

void end_world(nfk_world *world, const Budget *budget) {
    nfk_world_destroy(world);
    EXPECT(budget->held == 0, NULL);
}

static void play(nfk_world *world, const Budget *budget, int steps) {
    for (int step = 0; step < steps; step++) EXPECT(nfk_world_step(world) == NFK_OK || budget->refused, world);
}

static void find_path(nfk_world *world, nfk_agent agent, nfk_vec3 goal) {
    nfk_agent_def def;
    EXPECT(nfk_agent_get_def(world, agent, &def, sizeof def) == NFK_OK, world);
    nfk_query_def size = nfk_query_defaults(world);
    size.radius = def.radius;
    size.height = def.height;
    nfk_query *query;
    if (nfk_query_create(world, &size, &query) != NFK_OK) return;
    const nfk_path *path;
    nfk_query_path(query, def.position, goal, NULL, &path);
    nfk_query_destroy(query);
}

static void ask_about_agents(nfk_world *world) {
    nfk_agent agents[MOST_AGENTS];
    uint32_t count = nfk_agent_list(world, agents, MOST_AGENTS);
    for (uint32_t i = 0; i < count && i < MOST_AGENTS; i++) {
        nfk_thought thought;
        nfk_transition transitions[NFK_MAX_TRANSITIONS];
        nfk_sighting sightings[NFK_MAX_CONTACTS];
        nfk_pose first;
        uint32_t found;
        nfk_agent_get_thought(world, agents[i], &thought, sizeof thought);
        nfk_agent_get_transitions(world, agents[i], transitions, NFK_MAX_TRANSITIONS, sizeof *transitions, &found);
        nfk_agent_get_sightings(world, agents[i], sightings, NFK_MAX_CONTACTS, sizeof *sightings, &found);
        EXPECT(nfk_agent_get_smooth_poses(world, agents, 1, &first, sizeof first) == NFK_OK, world);
        find_path(world, agents[i], first.position);
    }
}

// Returns the status of loading.
static nfk_status copy_by_saving(nfk_world *from, nfk_world *to) {
    uint64_t size;
    EXPECT(nfk_world_save(from, NULL, 0, &size) == NFK_OK, from);
    void *bytes = malloc(size);
    EXPECT(bytes && nfk_world_save(from, bytes, size, &size) == NFK_OK, from);
    nfk_status status = nfk_world_load(to, bytes, size);
    free(bytes);
    return status;
}

void exercise(nfk_world *world, const Budget *budget, int steps) {
    const nfk_drawing *drawing;
    play(world, budget, steps);
    nfk_world_draw(world, NFK_DRAW_ALL, 0, &drawing);
    ask_about_agents(world);

    if (nfk_world_hash(world) % 3) return; // loading takes longer than all the rest
    Budget twins = {0};
    nfk_world *twin = make_world(&twins, nfk_world_defaults());
    EXPECT(copy_by_saving(world, twin) == NFK_OK || twins.refused, twin);
    EXPECT(nfk_world_hash(twin) == nfk_world_hash(world) || twins.refused, NULL);
    play(world, budget, 2);
    play(twin, &twins, 2);
    EXPECT(nfk_world_hash(twin) == nfk_world_hash(world) || twins.refused || budget->refused, NULL);
    end_world(twin, &twins);
}
