// Shares a team's agents evenly among the zones that the team does not hold, or among all zones if it holds them all.
#include <string.h>

#include "brain/tactics/tactics.h"

#define TEAMS (NFK_MAX_TEAM + 1)
#define TEAMMATE_METRES 1e4 // each teammate that is bound for a zone makes the zone count as this much farther away

uint64_t nf_objective_scratch_bytes(uint32_t zone_count) {
    return arena_bytes((uint64_t)zone_count * TEAMS, sizeof(uint32_t));
}

uint32_t *nf_count_objectives(const BrainStep *step) {
    size_t size = (size_t)step->combat.combat->zones.count * TEAMS;
    uint32_t *counts = ARENA_TAKE(step->context->arena, uint32_t, size);
    if (size == 0) return counts;
    memset(counts, 0, size * sizeof *counts);
    for (uint32_t slot = 0; slot < step->brains->instances.count; slot++) {
        uint32_t objective = step->brains->instances.items[slot].objective;
        if (objective) counts[(objective - 1) * TEAMS + team_of(step->context->entities, slot)]++;
    }
    return counts;
}

static uint32_t *objective_count(const BrainStep *step, uint32_t zone, uint32_t team) {
    NF_ASSERT(step->objective_counts && zone < step->combat.combat->zones.count);
    return &step->objective_counts[zone * TEAMS + team];
}

static bool holds_every_zone(const Combat *combat, uint32_t team) {
    for (uint32_t i = 0; i < combat->zones.count; i++) {
        if (combat->zones.items[i].team != team) return false;
    }
    return true;
}

static bool can_enter(const AgentContext *agent, const Zone *zone) {
    if (!can_walk(agent)) return true;
    Body there = *agent->body;
    there.pose.position = position_of(navmesh_of(agent), nf_nearest_reachable(agent, zone->position));
    return is_in_zone(zone, &there);
}

// A zone that the agent cannot reach ranks behind every other, however many teammates those have.
const Zone *nf_objective(AgentContext *agent) {
    const Combat *combat = agent->step->combat.combat;
    const Zone *zones = combat->zones.items;
    BrainInstance *instance = agent->instance;
    uint32_t team = team_of(agent->context->entities, agent->slot);
    if (combat->zones.count == 0) return NULL;
    if (!agent->step->is_thinking) return instance->objective ? &zones[instance->objective - 1] : NULL;
    bool defends = holds_every_zone(combat, team);
    if (instance->objective && (defends || zones[instance->objective - 1].team != team))
        return &zones[instance->objective - 1];
    if (!may_share(agent)) return zones;
    if (instance->objective) --*objective_count(agent->step, instance->objective - 1, team);
    double least_cost = HUGE_VAL;
    for (uint32_t i = 0; i < combat->zones.count; i++) {
        double cost = distance3(agent->body->pose.position, zones[i].position) +
                      TEAMMATE_METRES * *objective_count(agent->step, i, team);
        if ((zones[i].team == team && !defends) || cost >= least_cost) continue;
        if (!can_enter(agent, &zones[i])) cost += TEAMMATE_METRES * NFK_MAX_AGENTS;
        if (cost >= least_cost) continue;
        least_cost = cost;
        instance->objective = (uint16_t)(i + 1);
    }
    ++*objective_count(agent->step, instance->objective - 1, team);
    return &zones[instance->objective - 1];
}
