// Pieces of SUMO's files, for the tests that write them.
#pragma once

#include "town.h"

// An edge of one lane, which is named by its two junctions.
#define EDGE(from, to, shape, more) \
    "<edge id='" from to "' from='" from "' to='" to "' " more "><lane id='" from to "_0' speed='10' shape='" shape \
    "'/></edge>"
#define TURN(from, to, more) "<connection from='" from "' to='" to "' fromLane='0' toLane='0' " more "/>"

static inline void write_text(const char *path, const char *root, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fprintf(file, "<%s>\n%s\n</%s>\n", root, text, root) > 0);
    assert_int_equal(fclose(file), 0);
}

static inline nfk_world *make_from_sumo(const char *net, const char *additional, const char *routes) {
    write_text("town.net.xml", "net", net);
    write_text("town.add.xml", "additional", additional);
    write_text("town.rou.xml", "routes", routes);
    return make_town("{network: town.net.xml, additional: town.add.xml, trips: town.rou.xml}");
}

// Runs until that vehicle has that event, for 15 minutes at most, and returns the event.
static inline nfk_event run_until(nfk_world *world, const char *name, uint32_t type) {
    nfk_vehicle vehicle = nfk_vehicle_find(world, name);
    for (int i = 0; i < 900 * RATE; i++) {
        run_for(world, 1.0 / RATE);
        nfk_events events = nfk_world_events(world);
        for (uint32_t j = 0; j < events.count; j++) {
            const nfk_event *event = nfk_event_at(events, j);
            if (event->type == type && event->vehicle.id == vehicle.id) return *event;
        }
    }
    fail_msg("\"%s\" never has the event %s", name, nfk_event_name(type));
    return (nfk_event){0};
}

static inline double arrival_of(nfk_world *world, const char *name) {
    return run_until(world, name, NFK_EVENT_ARRIVED).time;
}

static inline const char *unmodelled_in(nfk_world *world) {
    uint32_t size;
    const char *text = nfk_blob_get(world, NFK_UNMODELLED_TAG, &size);
    return text ? text : "";
}
