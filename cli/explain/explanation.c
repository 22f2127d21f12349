#include "explain/explanation.h"

#include <stdlib.h>

#include "bodies.h"
#include "fail.h"

static nfk_agent find_agent(const Stage *stage, Name name) {
    if (!name.given) return (nfk_agent){0};
    nfk_agent agent = nfk_agent_find(stage->world, name.text);
    if (!agent.id) fail("%s: no agent is called \"%s\"", stage->file, name.text);
    return agent;
}

Explanation explanation_begin(const Stage *stage, const Options *options) {
    if (options->explain.given && !options->target.given && !nfk_agent_find(stage->world, options->explain.text).id) {
        nfk_group group = nfk_group_find(stage->world, options->explain.text);
        if (group.id) return (Explanation){.stage = stage, .group = group};
    }
    return (Explanation){
        .stage = stage,
        .agent = find_agent(stage, options->explain),
        .only_target = find_agent(stage, options->target),
    };
}

static Sight read_sight(const Explanation *explanation, nfk_agent target) {
    const Stage *stage = explanation->stage;
    nfk_sighting sighting;
    nfk_agent_def def;
    stage_require(stage, nfk_agent_get_sighting(stage->world, explanation->agent, target, &sighting, sizeof sighting));
    stage_require(stage, nfk_agent_get_def(stage->world, target, &def, sizeof def));
    double units = stage->def.units_per_metre;
    sighting.distance /= units;
    sighting.blocked_at = nfk_world_to_metres(stage->world, sighting.blocked_at);
    sighting.last_position = nfk_world_to_metres(stage->world, sighting.last_position);
    return (Sight){sighting, explanation->def.sight_range * def.visibility / units};
}

static int compare_distances(const void *a, const void *b) {
    const nfk_sighting *first = &((const Sight *)a)->sighting, *second = &((const Sight *)b)->sighting;
    if (first->distance != second->distance) return first->distance < second->distance ? -1 : 1;
    return (first->target.id > second->target.id) - (first->target.id < second->target.id);
}

static void read_sights(Explanation *explanation) {
    const nfk_world *world = explanation->stage->world;
    uint32_t count = nfk_agent_list(world, NULL, 0);
    explanation->sights = allocate(count, sizeof *explanation->sights);
    if (explanation->only_target.id) {
        explanation->sights[explanation->sight_count++] = read_sight(explanation, explanation->only_target);
        return;
    }
    nfk_agent *agents = allocate(count, sizeof *agents);
    nfk_agent_list(world, agents, count);
    for (uint32_t i = 0; i < count; i++) {
        if (agents[i].id == explanation->agent.id) continue;
        Sight sight = read_sight(explanation, agents[i]);
        if (sight.sighting.reason == NFK_SIGHT_BLIND || sight.sighting.reason == NFK_SIGHT_NO_INTEREST) continue;
        explanation->sights[explanation->sight_count++] = sight;
    }
    free(agents);
    qsort(explanation->sights, explanation->sight_count, sizeof *explanation->sights, compare_distances);
}

void explanation_read(Explanation *explanation) {
    if (explanation->group.id) return;
    const Stage *stage = explanation->stage;
    nfk_world *world = stage->world;
    nfk_agent agent = explanation->agent;
    nfk_steering *steering = &explanation->steering;
    stage_require(stage, nfk_agent_get_def(world, agent, &explanation->def, sizeof explanation->def));
    stage_require(stage, nfk_agent_get_vitals(world, &agent, 1, &explanation->vitals, sizeof explanation->vitals));
    stage_require(stage, nfk_agent_get_thought(world, agent, &explanation->thought, sizeof explanation->thought));
    stage_require(stage, nfk_agent_get_steering(world, &agent, 1, steering, sizeof *steering));
    stage_require(stage, nfk_agent_get_transitions(world, agent, explanation->transitions, NFK_MAX_TRANSITIONS,
                                                   sizeof(nfk_transition), &explanation->transition_count));
    stage_require(stage, nfk_agent_get_crossing(world, agent, &explanation->crossing, sizeof explanation->crossing));
    explanation->activity = steering->activity;
    explanation->state = explanation->vitals.alive ? state_name(world, &explanation->thought, steering) : "dead";
    if (!explanation->thought.target.id) explanation->thought.target = explanation->vitals.target;
    read_sights(explanation);
    explanation->choices = choices_read(stage, agent, &explanation->thought);
}

void explanation_free(Explanation *explanation) {
    free(explanation->sights);
    choices_free(&explanation->choices);
}
