// An explanation for programs.
#include "events.h"
#include "explain/explanation.h"
#include "json.h"
#include "links.h"

#define TIME_DECIMALS 6
#define DECIMALS 4

void set_point(json_t *object, const char *key, nfk_vec3 point) {
    json_t *coordinates = json_object();
    set_rounded(coordinates, "x", point.x, DECIMALS);
    set_rounded(coordinates, "y", point.y, DECIMALS);
    set_rounded(coordinates, "z", point.z, DECIMALS);
    set_value(object, key, coordinates);
}

static json_t *transition_to_json(const nfk_world *world, const nfk_transition *transition) {
    json_t *object = json_object();
    set_rounded(object, "t", transition->time, TIME_DECIMALS);
    set_text(object, "from", nfk_symbol_text(world, transition->from));
    set_text(object, "to", nfk_symbol_text(world, transition->to));
    set_text(object, "cause", transition->cause);
    return object;
}

static json_t *sight_to_json(const Explanation *explanation, const Sight *sight) {
    const nfk_sighting *sighting = &sight->sighting;
    json_t *object = json_object();
    set_agent(object, "target", explanation->stage, sighting->target);
    set_text(object, "reason", nfk_sight_reason_name(sighting->reason));
    set_value(object, "spotted", json_boolean(sighting->spotted));
    set_rounded(object, "awareness", sighting->awareness, DECIMALS);
    set_rounded(object, "distance", sighting->distance, DECIMALS);
    set_rounded(object, "range", sight->range, DECIMALS);
    set_rounded(object, "angle", sighting->angle * DEGREES_A_RADIAN, DECIMALS);
    set_rounded(object, "fov", explanation->def.sight_fov * DEGREES_A_RADIAN, DECIMALS);
    if (sighting->reason == NFK_SIGHT_WALL || sighting->reason == NFK_SIGHT_OBSTACLE ||
        sighting->reason == NFK_SIGHT_VEHICLE) {
        set_point(object, "blocked_at", sighting->blocked_at);
    }
    if (sighting->last_time >= 0) {
        set_rounded(object, "last_time", sighting->last_time, TIME_DECIMALS);
        set_point(object, "last_position", sighting->last_position);
    }
    return object;
}

static void set_thought(json_t *object, const Stage *stage, const nfk_thought *thought) {
    if (thought->brain) {
        set_text(object, "brain", nfk_symbol_text(stage->world, thought->brain));
        set_rounded(object, "since", thought->since, TIME_DECIMALS);
        set_text(object, "running", thought->running);
        if (thought->paused) json_object_set_new(object, "paused", json_true());
        if (thought->failed[0]) set_text(object, "failed", thought->failed);
    }
    if (thought->zone) set_text(object, "zone", nfk_symbol_text(stage->world, thought->zone));
    if (thought->target.id) set_agent(object, "target", stage, thought->target);
}

static json_t *crossing_to_json(const Explanation *explanation) {
    const nfk_world *world = explanation->stage->world;
    json_t *object = json_object();
    links_describe(object, explanation->stage, explanation->crossing.link);
    set_point(object, "from", nfk_world_to_metres(world, explanation->crossing.from));
    set_point(object, "to", nfk_world_to_metres(world, explanation->crossing.to));
    set_text(object, "activity", nfk_activity_name(explanation->activity));
    set_rounded(object, "progress", explanation->crossing.progress, DECIMALS);
    return object;
}

json_t *explanation_to_json(const Explanation *explanation) {
    json_t *object = json_object();
    explanation_set_group(object, explanation);
    if (explanation->group.id) return object;
    json_t *transitions = json_array(), *sights = json_array();
    set_agent(object, "name", explanation->stage, explanation->agent);
    set_value(object, "team", json_integer(explanation->vitals.team));
    set_rounded(object, "health", explanation->vitals.health, DECIMALS);
    set_text(object, "state", explanation->state);
    set_thought(object, explanation->stage, &explanation->thought);
    if (explanation->steering.delay) set_text(object, "delay", nfk_delay_name(explanation->steering.delay));
    if (explanation->steering.awaited.id)
        set_agent(object, "awaited", explanation->stage, explanation->steering.awaited);
    if (explanation->crossing.link.id) set_value(object, "crossing", crossing_to_json(explanation));
    for (uint32_t i = 0; i < explanation->transition_count; i++) {
        append_value(transitions, transition_to_json(explanation->stage->world, &explanation->transitions[i]));
    }
    for (size_t i = 0; i < explanation->sight_count; i++) {
        append_value(sights, sight_to_json(explanation, &explanation->sights[i]));
    }
    set_value(object, "transitions", transitions);
    set_value(object, "sight", sights);
    if (explanation->vitals.crouched) set_value(object, "crouched", json_true());
    if (explanation->thought.brain) choices_describe(object, &explanation->choices);
    return object;
}
