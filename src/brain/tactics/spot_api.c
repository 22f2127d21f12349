// The API for spots and claims.
#include <string.h>

#include "brain/brains.h"
#include "entity/api.h"

void nfk_spot_def_init(nfk_spot_def *def, uint32_t size) {
    nfk_spot_def whole = {.enabled = 1, .teams = NFK_ALL_TEAMS};
    INIT_DEF(def, size, whole);
}

static nfk_status take_spot(nfk_world *world, nfk_spot handle, Spot **spot) {
    REQUIRE_WORLD(world);
    *spot = nf_find_spot(&nf_brains_of(world)->spots, handle);
    if (*spot) return NFK_OK;
    return handle.id ? FAIL(nf_error_of(world), NFK_STALE, "the spot does not exist")
                     : FAIL(nf_error_of(world), NFK_INVALID, "the spot is null");
}

// The game may pass texts that lie among the symbols, which adding the name can move. So the tags are copied first.
static nfk_status hold_texts(nfk_world *world, const nfk_spot_def *def, Spot *spot) {
    Symbols *symbols = nf_symbols_of(world);
    nfk_symbol last = symbols->last;
    char tags[NFK_MAX_NAME + 1];
    memcpy(tags, def->tags, strlen(def->tags) + 1);
    if (!nf_symbol_add_held(nf_memory_of(world), symbols, def->name, &spot->name))
        return FAIL_NO_MEMORY(nf_error_of(world));
    if (nf_symbol_add_held(nf_memory_of(world), symbols, tags, &spot->tags)) return NFK_OK;
    nf_symbol_take_back(symbols, spot->name, last);
    return FAIL_NO_MEMORY(nf_error_of(world));
}

static void drop_texts(nfk_world *world, const Spot *spot) {
    nf_symbol_drop(nf_symbols_of(world), spot->name);
    nf_symbol_drop(nf_symbols_of(world), spot->tags);
}

// Fills in all but the id and the holder. After a success, the caller holds the spot's texts.
static nfk_status take_def(nfk_world *world, const nfk_spot_def *def, Spot *spot) {
    nfk_spot_def whole = nfk_spot_defaults();
    Vec3 position;
    Vec2 facing = {0};
    REQUIRE_GIVEN(nf_error_of(world), def);
    TRY(TAKE_DEF(nf_error_of(world), def, &whole));
    if (!whole.tags || !whole.tags[0]) return FAIL(nf_error_of(world), NFK_INVALID, "a spot needs a tag");
    TRY(nf_check_name(nf_error_of(world), "the name", whole.name ? whole.name : ""));
    TRY(nf_check_name(nf_error_of(world), "the tags", whole.tags));
    TRY(nf_take_point(nf_api(world), "the position", whole.position, &position));
    TRY(nf_take_facing(nf_api(world), whole.facing, &facing));
    *spot =
        (Spot){.at = point3_of(position), .facing = narrow(facing), .teams = whole.teams, .is_enabled = whole.enabled};
    return hold_texts(world, &whole, spot);
}

nfk_status nfk_spot_create(nfk_world *world, const nfk_spot_def *def, nfk_spot *spot) {
    if (spot) *spot = (nfk_spot){0};
    REQUIRE_WORLD(world);
    Spots *spots = &nf_brains_of(world)->spots;
    if (spots->all.count == NFK_MAX_SPOTS || spots->last_id == UINT32_MAX)
        return FAIL(nf_error_of(world), NFK_LIMIT, "more spots than the limit of %d", NFK_MAX_SPOTS);
    if (!ARRAY_MAKE_ROOM(nf_memory_of(world), &spots->all, 1) ||
        !ARRAY_MAKE_ROOM(nf_memory_of(world), &spots->by_place, 1))
        return FAIL_NO_MEMORY(nf_error_of(world));
    Spot made;
    TRY(take_def(world, def, &made));
    made.id = ++spots->last_id;
    made.holder = NONE;
    spots->all.items[spots->all.count] = made;
    nf_spot_index(spots, &spots->all.items[spots->all.count++]);
    if (spot) spot->id = made.id;
    return NFK_OK;
}

nfk_status nfk_spot_destroy(nfk_world *world, nfk_spot spot) {
    Spot *found;
    TRY(take_spot(world, spot, &found));
    Brains *brains = nf_brains_of(world);
    nf_place_claim_drop(brains, found->holder);
    drop_texts(world, found);
    nf_spot_remove(&brains->spots, found);
    return NFK_OK;
}

nfk_status nfk_spot_get_def(nfk_world *world, nfk_spot spot, nfk_spot_def *def, uint32_t size) {
    Spot *found;
    TRY(take_spot(world, spot, &found));
    TRY(CHECK_OUTPUT(nf_error_of(world), def, size));
    *def = (nfk_spot_def){.size = size,
                          .enabled = found->is_enabled,
                          .name = nf_symbol_text(nf_symbols_of(world), found->name),
                          .tags = nf_symbol_text(nf_symbols_of(world), found->tags),
                          .position = point_out(nf_frame_of(world), metres_of3(found->at)),
                          .facing = direction_out(nf_frame_of(world), at_height(widen(found->facing), 0)),
                          .teams = found->teams};
    return NFK_OK;
}

nfk_status nfk_spot_set_def(nfk_world *world, nfk_spot spot, const nfk_spot_def *def) {
    Spot *found;
    Spot changed;
    TRY(take_spot(world, spot, &found));
    TRY(take_def(world, def, &changed));
    bool has_moved = !same_point(changed.at.at, found->at.at) || changed.at.y != found->at.y;
    if (has_moved || (found->is_enabled && !changed.is_enabled))
        nf_place_claim_drop(nf_brains_of(world), found->holder);
    drop_texts(world, found);
    changed.id = found->id;
    changed.holder = found->holder;
    nf_spot_unindex(&nf_brains_of(world)->spots, found);
    *found = changed;
    nf_spot_index(&nf_brains_of(world)->spots, found);
    return NFK_OK;
}

uint32_t nfk_spot_list(const nfk_world *world, nfk_spot *spots, uint32_t capacity) {
    if (!world) return 0;
    const Spots *own = &nf_brains_of(world)->spots;
    for (uint32_t i = 0; spots && i < own->all.count && i < capacity; i++) spots[i].id = own->all.items[i].id;
    return own->all.count;
}

nfk_agent nfk_spot_holder(const nfk_world *world, nfk_spot spot) {
    const Spot *found = world ? nf_find_spot(&nf_brains_of(world)->spots, spot) : NULL;
    return found && found->holder != NONE ? handle_of(nf_entities_of(world), found->holder) : (nfk_agent){0};
}

nfk_status nfk_agent_claim(nfk_world *world, nfk_agent agent, nfk_spot spot) {
    uint32_t slot;
    Spot *found;
    TRY(nf_take_agent(world, agent, &slot));
    if (!spot.id) {
        nf_place_claim_drop(nf_brains_of(world), slot);
        return NFK_OK;
    }
    TRY(take_spot(world, spot, &found));
    TRY(nf_check_alive(world, slot));
    bool is_taken =
        nf_place_claim_take(nf_memory_of(world), nf_brains_of(world), (PlaceClaim){slot, NONE, spot, found->at});
    return is_taken ? NFK_OK : FAIL_NO_MEMORY(nf_error_of(world));
}

nfk_status nfk_agent_get_claim(nfk_world *world, nfk_agent agent, nfk_claim *claim, uint32_t size) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    TRY(CHECK_OUTPUT(nf_error_of(world), claim, size));
    const PlaceClaim *held = nf_place_claim_of(nf_brains_of(world), slot);
    *claim = held ? (nfk_claim){1, held->spot, point_out(nf_frame_of(world), metres_of3(held->at))} : (nfk_claim){0};
    return NFK_OK;
}
