// Damage, death and respawning.
#include "combat/combat.h"

// NONE if the agent is dead or gone.
static uint32_t living_slot(const Entities *entities, nfk_agent agent) {
    uint32_t slot = slot_of(entities, agent);
    return slot == NONE || entities->bodies.items[slot].dead ? NONE : slot;
}

bool nf_combat_reserve_deaths(const CombatStep *step) {
    return ARRAY_MAKE_ROOM(step->context->memory, &step->combat->fallen, step->combat->blows.count);
}

uint32_t nf_combat_land_blow(const CombatStep *step, Blow blow) {
    StepContext *context = step->context;
    uint32_t slot = living_slot(context->entities, blow.who);
    if (slot == NONE) return NONE;
    context->entities->lives.items[slot].health -= blow.amount;
    if (blow.amount < 0) return NONE;
    nf_post_event(context, slot, (Event){.type = NFK_EVENT_HIT, .other = blow.by, .amount = blow.amount});
    return slot;
}

// Health is clamped only here, so that damage and healing in one step give the same sum in any order.
bool nf_combat_next_fatal_blow(const CombatStep *step, Blow *fatal) {
    Combat *combat = step->combat;
    Entities *entities = step->context->entities;
    while (combat->blows.count > 0) {
        *fatal = combat->blows.items[--combat->blows.count];
        uint32_t slot = living_slot(entities, fatal->who);
        if (slot == NONE) continue;
        Life *life = &entities->lives.items[slot];
        life->health = clamp(life->health, 0, presence_of(entities, slot)->full_health);
        if (life->health == 0 && fatal->amount > 0) return true;
    }
    return false;
}

void nf_combat_kill(const CombatStep *step, uint32_t slot, nfk_agent killer) {
    StepContext *context = step->context;
    Combat *combat = step->combat;
    Body *body = &context->entities->bodies.items[slot];
    NF_ASSERT(!body->dead && context->entities->lives.items[slot].health == 0);
    NF_ASSERT(combat->fallen.count < combat->fallen.capacity);
    body->dead = true;
    body->velocity = (Vec2f){0};
    set_crouched(context->entities, slot, false);
    context->entities->lives.items[slot].died = context->tick;
    combat->fallen.items[combat->fallen.count++] = handle_of(context->entities, slot);
    nf_post_event(context, slot, (Event){.type = NFK_EVENT_DIED, .other = killer});
}

bool nf_combat_is_due_to_respawn(const CombatStep *step, uint32_t slot) {
    const Entities *entities = step->context->entities;
    if (!entities->bodies.items[slot].dead) return false;
    Tick died = entities->lives.items[slot].died;
    double delay = step->combat->rules.respawn;
    return !died || (delay >= 0 && age_of(step->context, died) + SOON >= delay);
}

void nf_combat_revive(const CombatStep *step, uint32_t slot, Pose pose) {
    Entities *entities = step->context->entities;
    Body *body = &entities->bodies.items[slot];
    NF_ASSERT(body->dead);
    body->pose = pose;
    body->stride = (PoseChange){0};
    body->dead = false;
    entities->lives.items[slot].health = presence_of(entities, slot)->full_health;
    nf_post_event(step->context, slot, (Event){.type = NFK_EVENT_RESPAWNED});
}

void nf_combat_prune_fallen(const CombatStep *step) {
    Combat *combat = step->combat;
    const Entities *entities = step->context->entities;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < combat->fallen.count; i++) {
        uint32_t slot = slot_of(entities, combat->fallen.items[i]);
        if (slot != NONE && entities->bodies.items[slot].dead) combat->fallen.items[kept++] = combat->fallen.items[i];
    }
    combat->fallen.count = kept;
}
