#include "agent/components.h"

#include "agent/fight.h"
#include "brain/brains.h"
#include "crowd/sleep.h"
#include "entity/silhouette.h"

// An agent without senses or without a weapon leaves those traits as they are.
static void gather_shared_traits(const nfk_world *world, uint32_t slot, Traits *traits) {
    const Observer *observer = observer_at(nf_senses_of(world), slot);
    const Fighter *fighter = fighter_at(nf_combat_of(world), slot);
    traits->presence = *presence_of(nf_entities_of(world), slot);
    if (observer) traits->sensing = *sensing_of(nf_senses_of(world), observer);
    if (fighter) traits->weapon = *weapon_of(nf_combat_of(world), fighter);
}

Traits nf_traits_at(const nfk_world *world, uint32_t slot) {
    const Body *body = &nf_entities_of(world)->bodies.items[slot];
    const Walker *walker = &nf_crowd_of(world)->walkers.items[slot];
    const BrainInstance *instance = instance_at(nf_brains_of(world), slot);
    NF_ASSERT(body->exists);
    Traits traits = nf_default_traits();
    traits.radius = body->radius;
    traits.height = body->height;
    traits.move_settings = *move_settings_of(nf_crowd_of(world), walker);
    traits.cost_profile = walker->access.profile;
    gather_shared_traits(world, slot, &traits);
    traits.brain = instance ? brain_of(nf_brains_of(world), instance)->name : 0;
    traits.patrol_group = instance ? instance->group : 0;
    return traits;
}

// A brain needs an observer even without sight, to hear and to feel hits.
static bool wants_senses(const Traits *traits) {
    return traits->sensing.range > 0 || traits->brain;
}

static bool wants_weapon(const Traits *traits) {
    return traits->weapon.range > 0;
}

static bool reserve_shared_traits(nfk_world *world, uint32_t slot, bool has_senses, bool has_weapon) {
    const Memory *memory = nf_memory_of(world);
    return SHARED_RESERVE(memory, &nf_entities_of(world)->presences) &&
           (!has_senses || nf_senses_reserve(memory, nf_senses_of(world), slot)) &&
           (!has_weapon || nf_combat_reserve_weapon(memory, nf_combat_of(world), slot));
}

bool nf_reserve_components(nfk_world *world, uint32_t slot, const Traits *traits) {
    return SHARED_RESERVE(nf_memory_of(world), &nf_crowd_of(world)->shared_move_settings) &&
           reserve_shared_traits(world, slot, wants_senses(traits), wants_weapon(traits)) &&
           nf_instance_reserve(nf_memory_of(world), nf_brains_of(world), slot, traits->brain);
}

// The agent keeps the share of its health that it has left.
static void set_body(Entities *entities, uint32_t slot, const Traits *traits) {
    Life *life = &entities->lives.items[slot];
    double was_full = presence_of(entities, slot)->full_health; // 0 for a new agent
    double share = was_full > 0 ? life->health / was_full : 1;
    if (was_full != traits->presence.full_health) life->health = share * traits->presence.full_health;
    entities->bodies.items[slot].radius = traits->radius;
    entities->bodies.items[slot].height = traits->height;
    nf_body_set_presence(entities, slot, &traits->presence);
    set_crouched(entities, slot, is_crouched(&entities->bodies.items[slot]));
}

// The brain goes first, since cancelling its running actions may use the senses and the weapon.
static void set_optional_components(nfk_world *world, uint32_t slot, const Traits *traits) {
    StepContext context = nf_step_context(world);
    BrainStep brains = nf_brain_step(world, &context);
    FightStep fight = nf_fight_step(world, &context);
    nf_instance_assign(&brains, slot, traits->brain, traits->patrol_group);
    nf_senses_set(nf_senses_of(world), slot, wants_senses(traits) ? &traits->sensing : NULL, context.random);
    if (!wants_weapon(traits)) nf_fight_set_target(&fight, slot, (nfk_agent){0});
    nf_combat_set_weapon(nf_combat_of(world), slot, wants_weapon(traits) ? &traits->weapon : NULL);
}

void nf_set_components(nfk_world *world, uint32_t slot, const Traits *traits) {
    Crowd *crowd = nf_crowd_of(world);
    NF_ASSERT(slot < crowd->walkers.count);
    Walker *walker = &crowd->walkers.items[slot];
    wake(crowd, slot);
    set_body(nf_entities_of(world), slot, traits);
    walker->access = access_of(traits);
    nf_walker_set_move_settings(walker, &crowd->shared_move_settings, traits->move_settings,
                                nf_step_context(world).seconds);
    set_optional_components(world, slot, traits);
}

void nf_remove_components(nfk_world *world, uint32_t slot) {
    Crowd *crowd = nf_crowd_of(world);
    set_optional_components(world, slot, &(Traits){0});
    nf_place_claim_drop(nf_brains_of(world), slot);
    SHARED_REPLACE(&crowd->shared_move_settings, &crowd->walkers.items[slot].move_settings, NULL);
}

// Returns whether the agent has the component.
static bool serialise_component(Archive *archive, const char *name, bool is_present, TraitGroup group, Traits *traits) {
    if (!nf_begin_field(archive, name, is_present)) return false;
    nf_serialise_trait_group(archive, group, traits);
    nf_end_field(archive);
    return true;
}

// `traits` starts as the defaults, which reading keeps for any field that the save lacks.
static void serialise_components_at(Archive *archive, nfk_world *world, uint32_t slot, Traits traits) {
    Senses *senses = nf_senses_of(world);
    Combat *combat = nf_combat_of(world);
    if (!is_reading(archive)) gather_shared_traits(world, slot, &traits);
    nf_serialise_trait_group(archive, TRAITS_PRESENCE, &traits);
    bool crouches = is_crouched(&nf_entities_of(world)->bodies.items[slot]);
    nf_named_bool(archive, "crouched", &crouches);
    bool has_senses = serialise_component(archive, "senses", observer_at(senses, slot), TRAITS_SENSING, &traits);
    bool has_weapon = serialise_component(archive, "weapon", fighter_at(combat, slot), TRAITS_WEAPON, &traits);
    if (!is_reading(archive)) return;
    if (!nf_archive_allocated(archive, reserve_shared_traits(world, slot, has_senses, has_weapon))) return;
    nf_body_set_presence(nf_entities_of(world), slot, &traits.presence);
    set_crouched(nf_entities_of(world), slot, crouches);
    if (has_senses) nf_senses_set(senses, slot, &traits.sensing, NULL);
    if (has_weapon) nf_combat_set_weapon(combat, slot, &traits.weapon);
}

void nf_components_serialise(Archive *archive, nfk_world *world) {
    const Entities *entities = nf_entities_of(world);
    Traits defaults = nf_default_traits();
    uint32_t count = entities->bodies.count;
    nf_begin_list(archive, "agents", &count, count);
    nf_archive_require(archive, count == entities->bodies.count);
    for (uint32_t slot = 0; nf_next_record(archive); slot++) {
        if (entities->bodies.items[slot].exists) serialise_components_at(archive, world, slot, defaults);
    }
}

Flaw nf_components_validate(const nfk_world *world) {
    const Entities *entities = nf_entities_of(world);
    const Senses *senses = nf_senses_of(world);
    const Brains *brains = nf_brains_of(world);
    for (uint32_t slot = 0; slot < entities->bodies.count; slot++) {
        const Observer *observer = observer_at(senses, slot);
        bool has_sight = observer && sensing_of(senses, observer)->range > 0;
        NF_EXPECT((observer != NULL) == (has_sight || instance_at(brains, slot)));
        NF_EXPECT(!entities->bodies.items[slot].dead || !is_crouched(&entities->bodies.items[slot]));
    }
    return NULL;
}
