#include "events.h"

#include <stdlib.h>
#include <string.h>

#include "bodies.h"
#include "json.h"
#include "links.h"
#include "traffic.h"

void set_agent(json_t *object, const char *key, const Stage *stage, nfk_agent agent) {
    char label[LABEL_SIZE];
    set_text(object, key, name_or_label(nfk_agent_name(stage->world, agent), agent.id, label));
}

static void set_who(json_t *object, const Stage *stage, const nfk_event *event) {
    if (event->type == NFK_EVENT_CAPTURED) {
        set_text(object, "who", nfk_symbol_text(stage->world, event->name));
    } else if (event->group.id) {
        char label[LABEL_SIZE];
        set_text(object, "who", name_or_label(nfk_symbol_text(stage->world, event->name), event->group.id, label));
    } else if (event->type == NFK_EVENT_WON) {
        set_text(object, "who", "match");
    } else {
        set_agent(object, "who", stage, event->who);
    }
}

// What the event's other agent is to `who`.
static const char *role_of_other(const nfk_event *event) {
    if (event->cause == NFK_CAUSE_BLOCKED) return "by";
    switch (event->type) {
    case NFK_EVENT_ARRIVED:
    case NFK_EVENT_NO_PATH:
    case NFK_EVENT_STUCK: return "leader";
    case NFK_EVENT_HEARD: return "source";
    case NFK_EVENT_HIT:
    case NFK_EVENT_DIED: return "by";
    default: return "target";
    }
}

// The keys that only some events have.
static void set_details(json_t *object, const Stage *stage, const nfk_event *event) {
    if (event->cause != NFK_CAUSE_NONE) set_text(object, "cause", nfk_cause_name(event->cause));
    if (event->other.id) set_agent(object, role_of_other(event), stage, event->other);
    links_describe(object, stage, event->link);
    switch (event->type) {
    case NFK_EVENT_STATE:
        set_text(object, "from", nfk_symbol_text(stage->world, event->former));
        set_text(object, "to", nfk_symbol_text(stage->world, event->name));
        break;
    case NFK_EVENT_HIT: set_rounded(object, "damage", event->amount, 6); break;
    case NFK_EVENT_CAPTURED:
    case NFK_EVENT_WON: set_value(object, "team", json_integer(event->team)); break;
    case NFK_EVENT_ACTION:
    case NFK_EVENT_CANCELLED:
        set_text(object, "action", nfk_symbol_text(stage->world, event->name));
        set_value(object, "ticket", json_integer(event->ticket));
        break;
    default: break;
    }
}

static void write_event(Output *output, const Stage *stage, const nfk_event *event) {
    json_t *object = json_object();
    set_rounded(object, "t", event->time, 6);
    set_text(object, "event", nfk_event_name(event->type));
    if (!traffic_describe_event(object, stage, event)) {
        set_who(object, stage, event);
        set_details(object, stage, event);
    }
    nfk_vec3 position = nfk_world_to_metres(stage->world, event->position);
    set_rounded(object, "x", position.x, 4);
    set_rounded(object, "y", position.y, 4);
    set_rounded(object, "z", position.z, 4);

    char *text = json_to_text(object);
    output_write(output, text, strlen(text));
    output_write(output, "\n", 1);
    free(text);
}

void event_log_add(EventLog *log, const Stage *stage) {
    nfk_events events = nfk_world_events(stage->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const nfk_event *event = nfk_event_at(events, i);
        if (event->type < EVENT_TYPES) log->counts[event->type]++;
        if (log->output) write_event(log->output, stage, event);
    }
}
