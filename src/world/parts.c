// An agent's optional parts: senses, a weapon and a brain. Each exists only while its definition asks for it.
#include "world/world.h"

Traits nf_traits_at(const State *state, uint32_t slot) {
    Traits traits = nf_usual_traits();
    const Mind *mind = mind_at(&state->minds, slot);
    traits.radius = state->bodies.slots.items[slot].radius;
    traits.height = state->bodies.slots.items[slot].height;
    traits.gait = state->crowd.walkers.items[slot].gait;
    traits.profile = state->crowd.walkers.items[slot].access.profile;
    traits.presence = state->bodies.lives.items[slot].presence;
    if (observer_at(&state->senses, slot)) traits.sensing = observer_at(&state->senses, slot)->sensing;
    if (fighter_at(&state->combat, slot)) traits.weapon = fighter_at(&state->combat, slot)->weapon;
    traits.brain = mind ? brain_of(&state->minds, mind)->name : 0;
    traits.group = mind ? mind->group : 0;
    return traits;
}

static bool has_senses(const Traits *traits) {
    return traits->sensing.range > 0 || traits->brain;
}

static bool reserve_parts(const Memory *memory, State *state, uint32_t slot, bool senses, bool weapon) {
    return (!senses || slot < state->senses.observers.count ||
            ARRAY_RESIZE(memory, &state->senses.observers, slot + 1)) &&
           (!weapon || slot < state->combat.fighters.count || ARRAY_RESIZE(memory, &state->combat.fighters, slot + 1));
}

bool nf_reserve_parts(nfk_world *world, uint32_t slot, const Traits *traits) {
    State *state = &world->content.state;
    if (!reserve_parts(&world->memory, state, slot, has_senses(traits), traits->weapon.range > 0)) return false;
    if (!traits->brain) return true;
    const Library *library = &state->minds.library;
    const Mind *mind = mind_at(&state->minds, slot);
    uint32_t words = library->brains.items[nf_find_brain(library, traits->brain)].word_count;
    return nf_minds_reserve(&world->memory, &state->minds, slot, words + (mind ? LEG_WORDS * mind->leg_count : 0));
}

static void fit_brain(nfk_world *world, uint32_t slot, const Traits *traits) {
    Minds *minds = &world->content.state.minds;
    Moment moment = nf_moment_between_steps(world);
    BrainStep step = nf_brain_step(world, &moment);
    if (!traits->brain) {
        nf_mind_remove(&step, slot);
        return;
    }
    uint32_t brain = nf_find_brain(&minds->library, traits->brain);
    if (!mind_at(minds, slot) || mind_at(minds, slot)->brain != brain) nf_mind_start(&step, slot, brain);
    minds->by_slot.items[slot].group = traits->group;
}

static void fit_senses(State *state, uint32_t slot, const Traits *traits) {
    if (slot >= state->senses.observers.count) return;
    Observer *observer = &state->senses.observers.items[slot];
    if (!has_senses(traits)) {
        *observer = (Observer){0};
        return;
    }
    if (!observer->active) observer->phase = (uint32_t)random_bits(&state->random);
    nf_observer_set_sensing(observer, &traits->sensing);
}

static void fit_weapon(State *state, uint32_t slot, const Weapon *weapon) {
    if (slot >= state->combat.fighters.count) return;
    Fighter *fighter = &state->combat.fighters.items[slot];
    fighter->weapon = *weapon;
    if (weapon->range > 0) return;
    nf_fighter_set_target(fighter, &state->crowd.walkers.items[slot], (nfk_agent){0});
    *fighter = (Fighter){0};
}

void nf_fit_parts(nfk_world *world, uint32_t slot, const Traits *traits) {
    State *state = &world->content.state;
    Life *life = &state->bodies.lives.items[slot];
    double share = life->presence.full_health > 0 ? life->health / life->presence.full_health : 1;
    if (life->presence.full_health != traits->presence.full_health) life->health = share * traits->presence.full_health;
    life->presence = traits->presence;
    state->crowd.walkers.items[slot].access = access_of(traits);
    fit_brain(world, slot, traits); // first, since cancelling its work may use the other two
    fit_senses(state, slot, traits);
    fit_weapon(state, slot, &traits->weapon);
}

static void code_parts_at(Codec *codec, State *state, uint32_t slot) {
    Life *life = &state->bodies.lives.items[slot];
    Observer *observer = observer_at(&state->senses, slot);
    Fighter *fighter = fighter_at(&state->combat, slot);
    bool senses = observer != NULL;
    bool armed = fighter != NULL;
    Traits traits = {.presence = life->presence};
    if (observer) traits.sensing = observer->sensing;
    if (fighter) traits.weapon = fighter->weapon;
    nf_code_trait_group(codec, TRAITS_PRESENCE, &traits);
    nf_code_bool(codec, &senses);
    if (senses) nf_code_trait_group(codec, TRAITS_SENSING, &traits);
    nf_code_bool(codec, &armed);
    if (armed) nf_code_trait_group(codec, TRAITS_WEAPON, &traits);
    if (!is_reading(codec) || !nf_code_allocated(codec, reserve_parts(codec->memory, state, slot, senses, armed)))
        return;
    Access access = state->crowd.walkers.items[slot].access;
    nf_code_require(codec, access.team == traits.presence.team && access.profile <= state->furniture.profiles.count);
    life->presence = traits.presence;
    if (senses) nf_observer_set_sensing(&state->senses.observers.items[slot], &traits.sensing);
    if (armed) state->combat.fighters.items[slot].weapon = traits.weapon;
}

void nf_code_parts(Codec *codec, Content *content) {
    State *state = &content->state;
    for (uint32_t slot = 0; slot < state->bodies.slots.count && codec->status == NFK_OK; slot++) {
        if (state->bodies.slots.items[slot].exists) code_parts_at(codec, state, slot);
    }
}
