#include "crowd/footholds.h"
#include "world/edits.h"

struct nfk_checkpoint {
    nfk_world *world;
    bool taken;
    uint64_t level_revision, edits;
    State state;
    Parts parts;
    Network network, next_network;
    TileSnapshot tiles;
    Footholds footholds; // an edit gives the ids in `state` to other meshes and polygons
};

static bool reserve_state(const Memory *memory, State *to, const State *from) {
#define RESERVE(array) \
    if (!ARRAY_RESERVE(memory, &to->array, from->array.count)) return false;
    STATE_ARRAYS(RESERVE)
#undef RESERVE
    return true;
}

// The room must have been reserved.
static void copy_state(const Memory *memory, State *to, const State *from) {
    State storage = *to;
    *to = *from;
#define COPY(array) \
    to->array.raw = storage.array.raw; \
    to->array.count = 0; \
    ARRAY_APPEND(memory, &to->array, from->array.items, from->array.count);
    STATE_ARRAYS(COPY)
#undef COPY
}

static void copy_parts(const Memory *memory, Parts *to, const Parts *from) {
    Parts held = nf_parts_hold(from);
    nf_parts_release(memory, to);
    *to = held;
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
    nf_parts_release(&checkpoint->world->memory, &checkpoint->parts);
    nf_network_free(&checkpoint->world->memory, &checkpoint->network);
    nf_network_free(&checkpoint->world->memory, &checkpoint->next_network);
    nf_tile_snapshot_free(&checkpoint->world->memory, &checkpoint->tiles);
    ARRAY_FREE(&checkpoint->world->memory, &checkpoint->footholds.walkers);
    nf_release(&checkpoint->world->memory, checkpoint, sizeof *checkpoint);
}

nfk_status nfk_checkpoint_take(nfk_checkpoint *checkpoint) {
    if (!checkpoint) return NFK_INVALID;
    nfk_world *world = checkpoint->world;
    const State *state = &world->content.state;
    Nav nav = nf_nav_of(world);
    bool has_tiles =
        checkpoint->level_revision == world->level_revision && is_snapshot_current(nav, &checkpoint->tiles);
    if (!reserve_state(&world->memory, &checkpoint->state, state) ||
        !ARRAY_RESIZE(&world->memory, &checkpoint->footholds.walkers, state->crowd.walkers.capacity) ||
        (!has_tiles && !nf_tile_snapshot_take(nav, &checkpoint->tiles))) {
        return FAIL_NO_MEMORY(&world->error);
    }
    copy_state(&world->memory, &checkpoint->state, state);
    nf_crowd_note_footholds(&state->crowd, &state->entities, nav.meshes, &checkpoint->footholds);
    copy_parts(&world->memory, &checkpoint->parts, &nav.level->parts);
    nf_network_share(&world->memory, &checkpoint->network, &world->content.network);
    nf_network_share(&world->memory, &checkpoint->next_network, &world->content.next_network);
    checkpoint->edits = world->edits;
    checkpoint->taken = true;
    checkpoint->level_revision = world->level_revision;
    return NFK_OK;
}

static void restore_networks(nfk_world *world, const nfk_checkpoint *checkpoint) {
    Content *content = &world->content;
    if (content->network.holders == checkpoint->network.holders &&
        content->next_network.holders == checkpoint->next_network.holders)
        return;
    nf_network_share(&world->memory, &content->network, &checkpoint->network);
    nf_network_share(&world->memory, &content->next_network, &checkpoint->next_network);
    nf_network_replaced(world);
}

nfk_status nfk_checkpoint_restore(const nfk_checkpoint *checkpoint) {
    if (!checkpoint) return NFK_INVALID;
    nfk_world *world = checkpoint->world;
    if (!checkpoint->taken) return FAIL(&world->error, NFK_INVALID, "the checkpoint was never taken");
    if (checkpoint->level_revision != world->level_revision) {
        return FAIL(&world->error, NFK_STALE, "the level or its navmeshes have changed since the checkpoint");
    }
    State *state = &world->content.state;
    bool was_edited = checkpoint->edits != world->edits;
    if (!reserve_state(&world->memory, state, &checkpoint->state)) return FAIL_NO_MEMORY(&world->error);
    if (was_edited) TRY(nf_refit_for(world, &checkpoint->state.dynamic, &checkpoint->tiles, &checkpoint->parts));
    copy_parts(&world->memory, &world->content.level.parts, &checkpoint->parts);
    copy_state(&world->memory, state, &checkpoint->state);
    restore_networks(world, checkpoint);
    if (was_edited) {
        nf_crowd_regain_footholds(&state->crowd, &state->entities, &world->content.meshes, &checkpoint->footholds);
        nf_world_meshes_changed(world); // the links' revision came back with the state
    }
    nf_world_state_replaced(world);
    NF_VALIDATE(nf_world_validate_state(world));
    return NFK_OK;
}
