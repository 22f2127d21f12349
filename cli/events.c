#include "events.h"

#include <stdlib.h>
#include <string.h>

#include "bodies.h"
#include "json.h"
#include "traffic.h"

static void set_agent(json_t *object, const char *key, const Stage *stage, nfk_agent agent) {
    char label[LABEL_SIZE];
    set_text(object, key, name_or_label(nfk_agent_name(stage->world, agent), agent.id, label));
}

// The keys that only some events have.
static void set_details(json_t *object, const Stage *stage, const nfk_event *event) {
    if (event->cause != NFK_CAUSE_NONE) set_text(object, "cause", nfk_cause_name(event->cause));
    if (event->other.id) set_agent(object, "leader", stage, event->other);
}

static void write_event(Output *output, const Stage *stage, const nfk_event *event) {
    json_t *object = json_object();
    set_rounded(object, "t", event->time, 6);
    set_text(object, "event", nfk_event_name(event->type));
    if (!traffic_describe_event(object, stage, event)) {
        set_agent(object, "who", stage, event->who);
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
