#include <float.h>
#include <string.h>

#include "entity/step_context.h"

// Links and groups come and go in play, so their names are counted symbols.
static bool holds_name(const Event *event) {
    return event->link.id || event->group.id;
}

bool nf_post_event(StepContext *context, uint32_t slot, Event event) {
    NF_ASSERT(event.type != 0);
    if (slot != NONE) {
        event.who = handle_of(context->entities, slot);
        event.position = context->entities->bodies.items[slot].pose.position;
        event.user = entity_at(context->entities, ENTITY_AGENT, slot)->user;
    }
    bool is_posted = ARRAY_PUSH(context->memory, context->events, event);
    if (is_posted && holds_name(&event)) nf_symbol_hold(context->symbols, event.name);
    context->out_of_memory |= !is_posted;
    return is_posted;
}

static bool make_room_to_publish(const Memory *memory, const EventQueue *queue, const Symbols *symbols,
                                 PublishedEvents *published) {
    uint64_t names = 0;
    uint64_t letters = 0;
    for (uint32_t i = 0; i < queue->count; i++) {
        if (!holds_name(&queue->items[i])) continue;
        names++;
        letters += strlen(nf_symbol_text(symbols, queue->items[i].name)) + 1;
    }
    return ARRAY_MAKE_ROOM(memory, &published->events, queue->count) &&
           ARRAY_MAKE_ROOM(memory, &published->names, names) && ARRAY_MAKE_ROOM(memory, &published->texts, letters);
}

bool nf_events_publish(const Memory *memory, EventQueue *queue, Symbols *symbols, PublishedEvents *published,
                       Frame frame, double time) {
    if (!make_room_to_publish(memory, queue, symbols, published)) return false;
    for (uint32_t i = 0; i < queue->count; i++) {
        nfk_event event = queue->items[i];
        event.time = time;
        event.position = point_out(frame, event.position);
        published->events.items[published->events.count++] = event;
        if (!holds_name(&event)) continue;
        const char *name = nf_symbol_text(symbols, event.name);
        published->names.items[published->names.count++] = (EventName){event.name, published->texts.count};
        ARRAY_APPEND(memory, &published->texts, name, (uint32_t)strlen(name) + 1);
        nf_symbol_drop(symbols, event.name);
    }
    queue->count = 0;
    return true;
}

void nf_published_events_clear(PublishedEvents *published) {
    published->events.count = published->names.count = published->vehicles.count = published->texts.count = 0;
}

void nf_published_events_free(const Memory *memory, PublishedEvents *published) {
    ARRAY_FREE(memory, &published->events);
    ARRAY_FREE(memory, &published->names);
    ARRAY_FREE(memory, &published->vehicles);
    ARRAY_FREE(memory, &published->texts);
}

static void serialise_event(Archive *archive, Event *event) {
    nf_named_u32(archive, "type", &event->type, UINT32_MAX);
    nf_named_u32(archive, "cause", &event->cause, UINT32_MAX);
    nf_named_u32(archive, "who", &event->who.id, UINT32_MAX);
    nf_named_u32(archive, "other", &event->other.id, UINT32_MAX);
    nf_named_u32(archive, "vehicle", &event->vehicle.id, UINT32_MAX);
    nf_named_u32(archive, "other_vehicle", &event->other_vehicle.id, UINT32_MAX);
    nf_named_u32(archive, "link", &event->link.id, UINT32_MAX);
    nf_named_u32(archive, "group", &event->group.id, UINT32_MAX);
    nf_named_u32(archive, "index", &event->index, UINT32_MAX);
    nf_named_u32(archive, "name", &event->name, UINT32_MAX);
    nf_named_u32(archive, "former", &event->former, UINT32_MAX);
    nf_named_u32(archive, "team", &event->team, UINT32_MAX);
    nf_named_u32(archive, "ticket", &event->ticket, UINT32_MAX);
    nf_named_double(archive, "amount", &event->amount, -MAX_HEALTH, MAX_HEALTH);
    nf_named_vec3(archive, "position", &event->position, DBL_MAX);
    if (!is_hashing(archive)) nf_named_u64(archive, "user", &event->user);
}

void nf_events_serialise(Archive *archive, nfk_world *world) {
    StepContext context = nf_step_context(world);
    BEGIN_LIST(archive, "events", context.events, NONE);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        Event *event = &context.events->items[i];
        serialise_event(archive, event);
        if (is_reading(archive) && holds_name(event)) nf_symbol_hold(context.symbols, event->name);
    }
}
