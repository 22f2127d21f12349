// Turning what the window reports into each frame's input.
#pragma once

#include "base/input.h"
#include "base/list.h"

typedef enum { EVENT_MOVE, EVENT_WHEEL, EVENT_BUTTON, EVENT_KEY } EventKind;

typedef struct {
    EventKind kind;
    vec2s pixel;   // to which the mouse moved
    float notches; // of the wheel
    int code;      // a MouseButton or a key
    bool down;
    bool is_repeat; // of a key that is held
} Event;

typedef struct {
    LIST(Event) queue;
    vec2s pressed_at[MOUSE_COUNT];
    uint64_t taken; // presses, releases and turns of the wheel that frames have seen
} Events;

void events_push(Events *events, Event event);

// Takes events up to and including the first press or release. The rest wait, so a slow frame loses no click.
void events_fill(Events *events, Input *input, float pixels_per_point);

// Forgets what happened in this frame, and keeps what is held.
void events_clear(Input *input);
