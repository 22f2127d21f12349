#include "app/facts.h"

#include <stdarg.h>

Name name_of(const Stage *stage, Subject subject) {
    const Figure *figure = stage_figure(stage, subject);
    if (figure) subject.vehicle = figure->vehicle;
    const char *given = subject.vehicle.id ? nfk_vehicle_name(stage->world, subject.vehicle)
                                           : nfk_agent_name(stage->world, subject.agent);
    Name name;
    if (given[0] || !figure) {
        snprintf(name.text, sizeof name.text, "%s", given[0] ? given : "someone");
    } else {
        const char *kind = subject.vehicle.id ? nfk_vehicle_type_name(figure->type) : "walker";
        snprintf(name.text, sizeof name.text, "%s %u", kind, figure->number);
    }
    return name;
}

__attribute__((format(printf, 3, 4))) static void add(Facts *facts, const char *label, const char *format, ...) {
    if (facts->count == COUNT_OF(facts->items)) return;
    Fact *fact = &facts->items[facts->count++];
    fact->label = label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fact->value, sizeof fact->value, format, arguments);
    va_end(arguments);
}

static const char *wait_in_words(uint32_t wait) {
    static const char *const words[] = {
        [NFK_WAIT_NONE] = "nothing",
        [NFK_WAIT_FOLLOWING] = "the one ahead",
        [NFK_WAIT_SIGNAL] = "a signal",
        [NFK_WAIT_GIVING_WAY] = "giving way",
        [NFK_WAIT_STOP_SIGN] = "a stop sign",
        [NFK_WAIT_NO_ROOM] = "no room beyond the junction",
        [NFK_WAIT_PEDESTRIAN] = "someone crossing",
        [NFK_WAIT_TRAIN] = "a train",
        [NFK_WAIT_OBSTACLE] = "something in its way",
        [NFK_WAIT_WRONG_LANE] = "needing another lane",
        [NFK_WAIT_NO_ROUTE] = "having no route",
        [NFK_WAIT_TERMINUS] = "the end of the line",
        [NFK_WAIT_HOST] = "nothing: the player drives",
        [NFK_WAIT_CHECKPOINT] = "a stop of its own",
        [NFK_WAIT_PARKED] = "nothing: it is parked",
        [NFK_WAIT_MAKING_WAY] = "making way for a siren",
        [NFK_WAIT_TURNING] = "turning round",
        [NFK_WAIT_AWAY] = "nothing: it has left the pavement",
    };
    return wait < COUNT_OF(words) && words[wait] ? words[wait] : nfk_wait_name(wait);
}

static void add_vehicle(Facts *facts, const Stage *stage, const Figure *figure) {
    nfk_vehicle_info info;
    if (nfk_vehicle_get_info(stage->world, figure->vehicle, &info, sizeof info) != NFK_OK) return;
    add(facts, "Kind", "%s, %.1f m long", nfk_vehicle_type_name(info.type), figure->length);
    add(facts, "Speed", "%.0f km/h", 3.6 * figure->speed);
    if (info.road[0]) add(facts, "Road", "%s", info.road);
    if (info.type == NFK_VEHICLE_PLANE) add(facts, "Height", "%.0f m", figure->at.y);
    if (info.wagon_count) add(facts, "Wagons", "%u", info.wagon_count);
    add(facts, "Held by", "%s", wait_in_words(info.wait));
    Subject other = {info.for_agent, info.for_vehicle};
    if (other.agent.id || other.vehicle.id) add(facts, "Waits for", "%s", name_of(stage, other).text);
    if (info.waited > 0) add(facts, "Has stood", "%.0f s", info.waited);
}

bool has_brain(const Stage *stage, Subject subject) {
    const Figure *figure = stage_figure(stage, subject);
    nfk_thought thought = {0};
    if (figure && figure->agent.id) nfk_agent_get_thought(stage->world, figure->agent, &thought, sizeof thought);
    return thought.brain != 0;
}

static void add_brain(Facts *facts, const Stage *stage, nfk_agent agent) {
    nfk_world *world = stage->world;
    nfk_thought thought;
    if (nfk_agent_get_thought(world, agent, &thought, sizeof thought) != NFK_OK || !thought.brain) return;
    add(facts, "Brain", "%s%s", nfk_symbol_text(world, thought.brain), thought.paused ? ", paused" : "");
    add(facts, "State", "%s, for %.0f s", nfk_symbol_text(world, thought.state), nfk_world_time(world) - thought.since);
    nfk_transition last;
    uint32_t count = 0;
    nfk_agent_get_transitions(world, agent, &last, 1, sizeof last, &count);
    if (count && last.cause[0]) add(facts, "Because", "%s", last.cause);
    if (thought.running[0]) add(facts, "Running", "%s", thought.running);
    if (thought.failed[0]) add(facts, "Failed", "%s", thought.failed);
    if (thought.squad) add(facts, "Squad", "%s", nfk_symbol_text(world, thought.squad));
    if (thought.zone) add(facts, "Objective", "%s", nfk_symbol_text(world, thought.zone));
}

static const char *delay_in_words(uint32_t delay) {
    static const char *const words[] = {
        [NFK_DELAY_CROWD] = "the crowd",
        [NFK_DELAY_TURN] = "someone coming through a narrow place",
        [NFK_DELAY_QUEUE] = "a queue at a narrow place",
        [NFK_DELAY_LANE] = "keeping to its side",
        [NFK_DELAY_GIVING_WAY] = "giving way",
        [NFK_DELAY_RETURNING] = "going back to its place",
        [NFK_DELAY_BLOCKED] = "someone who will not move",
    };
    return delay < COUNT_OF(words) && words[delay] ? words[delay] : nfk_delay_name(delay);
}

static void add_way(Facts *facts, const Stage *stage, const Figure *figure) {
    nfk_steering steering;
    uint32_t corners = 0;
    if (nfk_agent_get_steering(stage->world, &figure->agent, 1, &steering, sizeof steering) != NFK_OK) return;
    nfk_agent_get_corners(stage->world, figure->agent, NULL, 0, &corners);
    const char *doing = nfk_activity_name(steering.activity);
    switch (steering.activity) {
    case NFK_ACTIVITY_IDLE: doing = figure->speed > 0.1f ? "moving, with no order" : "waiting: it has no order"; break;
    case NFK_ACTIVITY_PLANNING: doing = "waiting for its path"; break;
    case NFK_ACTIVITY_WALKING: doing = figure->speed < 0.1f && steering.delay ? "waiting" : "walking"; break;
    case NFK_ACTIVITY_STUCK: doing = "stuck: it gets no nearer"; break;
    case NFK_ACTIVITY_NO_PATH: doing = "waiting: no path leads there"; break;
    case NFK_ACTIVITY_QUEUEING: doing = "waiting for its turn at a link"; break;
    case NFK_ACTIVITY_CROSSING: doing = "crossing a link"; break;
    case NFK_ACTIVITY_STRANDED: doing = "stranded: it has no ground"; break;
    default: break;
    }
    add(facts, "Doing", "%s", doing);
    if (steering.delay) add(facts, "Held by", "%s", delay_in_words(steering.delay));
    if (steering.awaited.id) add(facts, "Waits for", "%s", name_of(stage, (Subject){.agent = steering.awaited}).text);
    if (!corners) return;
    add(facts, "Path", "%.1f m, %u corner%s", stage_length(stage, steering.distance_left), corners - 1,
        corners == 2 ? "" : "s");
}

static const char *sight_in_words(uint32_t reason) {
    static const char *const words[] = {
        [NFK_SIGHT_NO_INTEREST] = "of no interest",
        [NFK_SIGHT_TOO_FAR] = "too far",
        [NFK_SIGHT_TOO_DIM] = "too dim",
        [NFK_SIGHT_OUT_OF_VIEW] = "out of view",
        [NFK_SIGHT_WALL] = "behind a wall",
        [NFK_SIGHT_OBSTACLE] = "behind something",
        [NFK_SIGHT_VEHICLE] = "behind a vehicle",
    };
    return reason < COUNT_OF(words) && words[reason] ? words[reason] : nfk_sight_reason_name(reason);
}

static void add_senses(Facts *facts, const Stage *stage, nfk_agent agent) {
    Subject target = {.agent = stage_target_of(stage, agent)};
    if (target.agent.id) add(facts, "Target", "%s", name_of(stage, target).text);
    nfk_sighting sightings[NFK_MAX_CONTACTS];
    uint32_t count = 0;
    nfk_agent_get_sightings(stage->world, agent, sightings, NFK_MAX_CONTACTS, sizeof *sightings, &count);
    for (uint32_t i = 0; i < count && i < 2; i++) {
        Name name = name_of(stage, (Subject){.agent = sightings[i].target});
        if (sightings[i].reason == NFK_SIGHT_CLEAR) {
            add(facts, "Sees", "%s, %.0f%% aware", name.text, 100 * sightings[i].awareness);
        } else {
            add(facts, "Recalls", "%s (%s)", name.text, sight_in_words(sightings[i].reason));
        }
    }
}

Facts facts_about(const Stage *stage, const Figure *figure) {
    Facts facts = {0};
    if (figure->vehicle.id) {
        add_vehicle(&facts, stage, figure);
    } else if (figure->fallen > 0) {
        add(&facts, "Doing", "lying dead");
    } else {
        add_brain(&facts, stage, figure->agent);
        add_way(&facts, stage, figure);
        add_senses(&facts, stage, figure->agent);
    }
    return facts;
}
