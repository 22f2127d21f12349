// The choices that are built into every brain: whom to fight, which zone to take, and where to stand.
#pragma once

#include "brain/nodes/node.h"

// Updates the agent's target from its contacts. It runs once a step, before the transitions.
void nf_pick_target(AgentContext *agent);

#define USUAL_RECALL 10 // seconds for which nodes count an enemy as known, unless they are told otherwise

// The slot of a contact that is a living enemy, and is in sight or was sensed in the last `seconds`; otherwise NONE.
static inline uint32_t known_enemy(const AgentContext *agent, const Contact *contact, double seconds) {
    if (!contact->spotted && !(contact->known && age_of(agent->context, contact->when) <= seconds + SOON)) return NONE;
    uint32_t slot = slot_of(agent->context->entities, contact->who);
    return slot != NONE && is_threat(agent->context->entities, agent->slot, slot) ? slot : NONE;
}

// Makes an enemy the target until the agent forgets it, unless the game has given one. Null undoes that.
void nf_choose_target(AgentContext *agent, nfk_agent target);

// Null if there is none within 30 m.
nfk_agent nf_nearest_ally(AgentContext *agent);

// The claim that a node holds; null if it has none, or has lost it.
const PlaceClaim *nf_place_claim_by(const AgentContext *agent, const Node *node);

// Counts the agents that are bound for each zone, in memory from the arena, which the caller gives back.
uint32_t *nf_count_objectives(const BrainStep *step);
uint64_t nf_objective_scratch_bytes(uint32_t zone_count);

// The zone that the agent should go for, which is chosen anew if its team has taken the last. Null without zones.
// Between steps, it is whichever was last chosen.
const Zone *nf_objective(AgentContext *agent);

void nf_tactics_draw(Canvas *canvas, BrainStep step);

// The rest need an agent that is on a navmesh.

bool nf_can_reach(const AgentContext *agent, NavLocation end);

// The path that the agent would take, which is good until its next search; null if there is none that costs at most
// `max_cost` metres. Both add to the step's work.
const PathQuery *nf_find_way(const AgentContext *agent, NavLocation end, double max_cost);

// The location nearest to a place that the agent can reach, on foot or over links.
NavLocation nf_nearest_reachable(const AgentContext *agent, Vec3 place);

// A point to run to from a threat, within about `reach` metres of the agent. It adds its searches to the step's work.
Vec3 nf_find_refuge(AgentContext *agent, Vec3 threat, double reach);

// Finds a point a few metres away from which an armed agent has a clear shot at its target. `within_zone` may be null.
bool nf_find_firing_location(AgentContext *agent, const Zone *within_zone, Vec3 *location);
