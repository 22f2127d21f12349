// Traffic's part in traces, events, summaries and pictures.
#pragma once

#include "bodies.h"
#include "json.h"
#include "picture/view.h"

// Adds a row for each vehicle and wagon. A pedestrian's row replaces that of its body among the agents.
void traffic_add_bodies(Bodies *bodies, const Stage *stage);

// If the event is traffic's, sets `who` and its own keys, and returns true.
bool traffic_describe_event(json_t *object, const Stage *stage, const nfk_event *event);

// How many vehicles and wagons there are among the rows.
size_t traffic_count(const Bodies *bodies);

// Such as "2 agents, 40 cars, 1 train". Returns false, and writes nothing, if there is no vehicle.
bool traffic_write_census(const Bodies *bodies, char *text, size_t size);

// Roads, signals and vehicles, as the library draws them.
void traffic_draw(Canvas *canvas, const View *view, const nfk_drawing *drawing);
