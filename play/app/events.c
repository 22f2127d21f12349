#include "app/events.h"

#include <string.h>

#define DRAG_DISTANCE 5 // points
#define MOST_NOTCHES 3  // in one event

// Only the keys that move through time repeat, and only while the frames keep up with them.
void events_push(Events *events, Event event) {
    bool may_repeat = (event.code == ',' || event.code == '.') && !events->queue.count;
    event.notches = glm_clamp(event.notches, -MOST_NOTCHES, MOST_NOTCHES);
    if (!event.is_repeat || may_repeat) LIST_PUSH(&events->queue, event);
}

static void move_mouse(const Events *events, Input *input, vec2s to) {
    input->motion = glms_vec2_add(input->motion, glms_vec2_sub(to, input->mouse));
    input->mouse = to;
    for (int i = 0; i < MOUSE_COUNT; i++) {
        input->buttons[i].dragged |=
            input->buttons[i].down && glms_vec2_distance(to, events->pressed_at[i]) > DRAG_DISTANCE;
    }
}

static void press_button(Events *events, Input *input, const Event *event) {
    ButtonState *button = &input->buttons[event->code];
    *button = (ButtonState){
        .down = event->down, .pressed = event->down, .clicked = !event->down && button->down && !button->dragged};
    events->pressed_at[event->code] = input->mouse;
}

// Returns whether the frame has had enough.
static bool take(Events *events, Input *input, const Event *event, float pixels_per_point) {
    events->taken += event->kind != EVENT_MOVE;
    switch (event->kind) {
    case EVENT_MOVE: move_mouse(events, input, glms_vec2_divs(event->pixel, pixels_per_point)); return false;
    case EVENT_WHEEL: input->wheel += event->notches; return false;
    case EVENT_BUTTON: press_button(events, input, event); return true;
    default:
        input->held[event->code] = event->down;
        if (event->down) input->key = event->code;
        return event->down;
    }
}

void events_clear(Input *input) {
    input->motion = V2(0, 0);
    input->wheel = 0;
    input->key = KEY_NONE;
    for (int i = 0; i < MOUSE_COUNT; i++) input->buttons[i].pressed = input->buttons[i].clicked = false;
}

void events_fill(Events *events, Input *input, float pixels_per_point) {
    uint32_t used = 0;
    bool has_moved = false;
    while (used < events->queue.count) {
        const Event *event = &events->queue.items[used];
        if (has_moved && event->kind == EVENT_BUTTON) break; // a drag gets its last motion while the button is down
        used++;
        has_moved |= event->kind == EVENT_MOVE;
        if (take(events, input, event, pixels_per_point)) break;
    }
    events->queue.count -= used;
    if (used) memmove(events->queue.items, events->queue.items + used, events->queue.count * sizeof(Event));
}
