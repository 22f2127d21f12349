// Picks each agent's target. This runs for every brain, whether or not its nodes use a target.
#include "brain/tactics/tactics.h"

#define RETALIATION_SECONDS 3 // for which an unseen attacker can be the target
#define TARGET_HYSTERESIS 0.6 // a new target must be within this share of the present target's distance

// Penalties in metres. Each is more than any distance, so it ranks a candidate behind all that do not have it.
#define NO_LINE (2.0 * NFK_MAX_SENSE_RANGE)
#define OUT_OF_RANGE (2 * NO_LINE)

// Lower is better. The cost is infinite for an agent that cannot be a target.
static double target_cost(const AgentContext *agent, nfk_agent who) {
    const Entities *entities = agent->context->entities;
    uint32_t slot = slot_of(entities, who);
    if (slot == NONE || !is_threat(entities, agent->slot, slot)) return HUGE_VAL;
    const Body *other = &entities->bodies.items[slot];
    double cost = distance3(agent->body->pose.position, other->pose.position);
    const Fighter *fighter = agent->fighter;
    if (!fighter) return cost;
    if (!hurts_class(agent->weapon->hurts, entities, slot)) return HUGE_VAL;
    if (!is_in_range(agent->weapon, agent->body, other)) return cost + OUT_OF_RANGE;
    if (who.id != agent->instance->target.id) return cost;
    if (fighter->blocked) return cost + NO_LINE;
    return fighter->winding_up ? 0 : cost * TARGET_HYSTERESIS;
}

static bool is_gone(const Entities *entities, nfk_agent who) {
    uint32_t slot = slot_of(entities, who);
    return slot == NONE || entities->bodies.items[slot].dead;
}

static bool has_line_to(const AgentContext *agent, const Contact *contact) {
    uint32_t slot = slot_of(agent->context->entities, contact->who);
    return nf_has_line_of_fire(&agent->step->combat, agent->slot, agent->body->pose.position, slot);
}

// Returns whether a target that was picked or given still stands.
static bool keeps_chosen_target(AgentContext *agent) {
    BrainInstance *instance = agent->instance;
    uint32_t slot = target_slot(agent);
    const Contact *contact = contact_with(agent->observer, instance->target);
    if (contact) instance->last_seen = contact->place;
    bool is_enemy = slot != NONE && is_threat(agent->context->entities, agent->slot, slot);
    if (is_enemy && (contact || instance->target_source == TARGET_GIVEN)) return true;
    instance->target_source = TARGET_AUTOMATIC;
    return false;
}

void nf_choose_target(AgentContext *agent, nfk_agent target) {
    BrainInstance *instance = agent->instance;
    const Contact *contact = contact_with(agent->observer, target);
    if (instance->target_source == TARGET_GIVEN) return;
    instance->target_source = contact ? TARGET_PICKED : TARGET_AUTOMATIC;
    if (!contact) return;
    instance->target = target;
    instance->target_dead = false;
    instance->last_seen = contact->place;
    instance->has_seen = true;
}

// An unseen attacker is picked only when no enemy in range is in sight. A target in range is replaced only by an enemy
// at which the agent has a clear shot. That costs rays, so it is checked only in the steps in which the agent looks.
void nf_pick_target(AgentContext *agent) {
    BrainInstance *instance = agent->instance;
    Observer *observer = agent->observer;
    const Stimulus *hit = &observer->stimuli[STIMULUS_HIT];
    bool retaliates = hit->who.id && age_of(agent->context, hit->when) <= RETALIATION_SECONDS + SOON;
    if (!observer->spotted && !retaliates && !instance->target.id) return;
    if (instance->target_source != TARGET_AUTOMATIC && keeps_chosen_target(agent)) return;
    const Contact *best = NULL;
    double least_cost = HUGE_VAL;
    const Contact *present = contact_with(observer, instance->target);
    double to_beat = present && present->spotted && agent->fighter ? target_cost(agent, instance->target) : HUGE_VAL;
    bool is_settled = to_beat < OUT_OF_RANGE && !is_looking_now(agent);
    if (is_settled) best = present;
    for (int i = 0; i < NFK_MAX_CONTACTS && !is_settled; i++) {
        const Contact *contact = &observer->contacts[i];
        if (!contact->spotted && !(retaliates && contact->who.id == hit->who.id)) continue;
        double cost = target_cost(agent, contact->who) + (contact->spotted ? 0 : NO_LINE);
        if (cost >= least_cost) continue;
        if (contact != present && to_beat < OUT_OF_RANGE && (cost >= to_beat || !has_line_to(agent, contact))) continue;
        least_cost = cost;
        best = contact;
    }
    if (instance->target.id || best)
        instance->target_dead = !best && is_gone(agent->context->entities, instance->target);
    instance->target = best ? best->who : (nfk_agent){0};
    if (!best) return;
    instance->last_seen = best->place;
    instance->has_seen = true;
}
