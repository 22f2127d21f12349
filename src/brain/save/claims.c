// Saves the spots and the claims.
#include "brain/save/save.h"

static void serialise_spot(Archive *archive, Symbols *symbols, Spots *spots, Spot *spot) {
    nf_named_u32(archive, "id", &spot->id, UINT32_MAX);
    nf_named_u32(archive, "name", &spot->name, UINT32_MAX);
    nf_named_u32(archive, "tags", &spot->tags, UINT32_MAX);
    nf_named_point3(archive, "position", &spot->at);
    nf_named_vec2f(archive, "facing", &spot->facing, 1.001);
    nf_named_u64(archive, "teams", &spot->teams);
    nf_named_bool(archive, "enabled", &spot->is_enabled);
    if (!is_reading(archive)) return;
    spot->holder = NONE;
    nf_symbol_hold(symbols, spot->name);
    nf_symbol_hold(symbols, spot->tags);
    if (nf_archive_allocated(archive, ARRAY_MAKE_ROOM(archive->memory, &spots->by_place, 1)))
        nf_spot_index(spots, spot);
}

// A claim that the game made has no "node".
static void serialise_claiming_node(Archive *archive, const Brains *brains, PlaceClaim *claim) {
    if (is_reading(archive)) claim->node = NONE;
    if (!nf_begin_field(archive, "node", claim->node != NONE)) return;
    const BrainInstance *instance = instance_at(brains, claim->slot);
    if (nf_archive_require(archive, instance)) {
        const Brain *brain = brain_of(brains, instance);
        uint32_t node = brain->first_node + claim->node;
        if (serialise_node(archive, &brains->library, brain, &node) && is_reading(archive))
            claim->node = node - brain->first_node;
    }
    nf_end_field(archive);
}

static void serialise_claim(Archive *archive, Brains *brains, PlaceClaim *claim) {
    nf_named_u32(archive, "slot", &claim->slot, UINT32_MAX);
    nf_named_u32(archive, "spot", &claim->spot.id, UINT32_MAX);
    nf_named_point3(archive, "position", &claim->at);
    serialise_claiming_node(archive, brains, claim);
    Spot *spot = is_reading(archive) ? nf_find_spot(&brains->spots, claim->spot) : NULL;
    if (spot) spot->holder = claim->slot;
}

void nf_place_claims_serialise(Archive *archive, const BrainStep *step) {
    Brains *brains = step->brains;
    nf_named_u32(archive, "last_spot", &brains->spots.last_id, UINT32_MAX);
    BEGIN_LIST(archive, "spots", &brains->spots.all, NFK_MAX_SPOTS);
    for (uint32_t i = 0; nf_next_record(archive); i++)
        serialise_spot(archive, step->context->symbols, &brains->spots, &brains->spots.all.items[i]);
    BEGIN_LIST(archive, "claims", &brains->claims, step->context->entities->bodies.count);
    for (uint32_t i = 0; nf_next_record(archive); i++) serialise_claim(archive, brains, &brains->claims.items[i]);
}
