// The one way that events reach the game. Every area posts them to a queue, with nf_post_event, and the end of each
// step publishes the queue in the order that they happened. A call between steps may post too, so the queue is saved.
#pragma once

#include "base/frame.h"
#include "base/symbols.h"
#include "navfolk/event.h"
#include "navfolk/traffic.h"

typedef nfk_event Event; // until it is published, its position is in metres and it has no time
typedef ARRAY(Event) EventQueue;

typedef struct {
    nfk_symbol symbol;
    uint32_t text; // where it starts in `texts`
} EventName;

// What a game may still ask about a vehicle that has left the world.
typedef struct {
    uint32_t id;
    uint32_t name; // where it starts in `texts`
    nfk_vehicle_info info;
} FormerVehicle;

// What nfk_world_events gives. It is neither saved nor rolled back.
typedef struct {
    ARRAY(nfk_event) events;
    // A link or group may be destroyed while an event still carries its name, so such names are copied here.
    ARRAY(EventName) names;
    ARRAY(FormerVehicle) vehicles;
    ARRAY(char) texts;
} PublishedEvents;

const PublishedEvents *nf_published_events_of(const nfk_world *world);

// Moves the queue's events to the end of the published ones. Without memory, it returns false and they wait.
bool nf_events_publish(const Memory *memory, EventQueue *queue, Symbols *symbols, PublishedEvents *published,
                       Frame frame, double time);

void nf_published_events_clear(PublishedEvents *published);
void nf_published_events_free(const Memory *memory, PublishedEvents *published);

void nf_events_serialise(Archive *archive, nfk_world *world);
