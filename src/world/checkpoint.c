#include "world/world.h"

struct nfk_checkpoint {
    nfk_world *world;
    bool taken;
    uint64_t level_revision;
    State state;
};

// Finds all the room first, so that without memory `to` is as it was.
static bool copy_state(const Memory *memory, State *to, const State *from) {
#define RESERVE(array) \
    if (!ARRAY_RESERVE(memory, &to->array, from->array.count)) return false;
    STATE_ARRAYS(RESERVE)
#undef RESERVE
    State storage = *to;
    *to = *from;
#define COPY(array) \
    to->array.raw = storage.array.raw; \
    to->array.count = 0; \
    ARRAY_APPEND(memory, &to->array, from->array.items, from->array.count);
    STATE_ARRAYS(COPY)
#undef COPY
    return true;
}

nfk_status nfk_checkpoint_create(nfk_world *world, nfk_checkpoint **checkpoint) {
    REQUIRE_WORLD(world);
    REQUIRE_GIVEN(&world->error, checkpoint);
    *checkpoint = nf_allocate_zeroed(&world->memory, sizeof **checkpoint);
    if (!*checkpoint) return FAIL_NO_MEMORY(&world->error);
    (*checkpoint)->world = world;
    return NFK_OK;
}

void nfk_checkpoint_destroy(nfk_checkpoint *checkpoint) {
    if (!checkpoint) return;
    nf_state_free(&checkpoint->world->memory, &checkpoint->state);
    nf_release(&checkpoint->world->memory, checkpoint, sizeof *checkpoint);
}

nfk_status nfk_checkpoint_take(nfk_checkpoint *checkpoint) {
    if (!checkpoint) return NFK_INVALID;
    nfk_world *world = checkpoint->world;
    if (!copy_state(&world->memory, &checkpoint->state, &world->content.state)) return FAIL_NO_MEMORY(&world->error);
    checkpoint->taken = true;
    checkpoint->level_revision = world->level_revision;
    return NFK_OK;
}

nfk_status nfk_checkpoint_restore(const nfk_checkpoint *checkpoint) {
    if (!checkpoint) return NFK_INVALID;
    nfk_world *world = checkpoint->world;
    if (!checkpoint->taken) return FAIL(&world->error, NFK_INVALID, "the checkpoint was never taken");
    if (checkpoint->level_revision != world->level_revision) {
        return FAIL(&world->error, NFK_STALE, "the level or its navmeshes have changed since the checkpoint");
    }
    if (!copy_state(&world->memory, &world->content.state, &checkpoint->state)) return FAIL_NO_MEMORY(&world->error);
    nf_world_state_replaced(world);
    return NFK_OK;
}
