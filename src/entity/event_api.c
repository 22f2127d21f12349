// The API for reading events.
#include "entity/events.h"

nfk_events nfk_world_events(const nfk_world *world) {
    if (!world) return (nfk_events){.stride = sizeof(nfk_event)};
    const PublishedEvents *published = nf_published_events_of(world);
    return (nfk_events){published->events.items, published->events.count, sizeof(nfk_event)};
}

const char *nfk_symbol_text(const nfk_world *world, nfk_symbol symbol) {
    if (!world || !symbol) return "";
    const char *text = nf_symbol_text(nf_symbols_of(world), symbol);
    const PublishedEvents *published = nf_published_events_of(world);
    for (uint32_t i = 0; !text[0] && i < published->names.count; i++) {
        if (published->names.items[i].symbol == symbol) text = &published->texts.items[published->names.items[i].text];
    }
    return text;
}

const char *nfk_event_name(uint32_t type) {
    static const char *const names[] = {
        [NFK_EVENT_ARRIVED] = "arrived",
        [NFK_EVENT_NO_PATH] = "no_path",
        [NFK_EVENT_STUCK] = "stuck",
        [NFK_EVENT_STATE] = "state",
        [NFK_EVENT_SPOTTED] = "spotted",
        [NFK_EVENT_LOST] = "lost",
        [NFK_EVENT_NOTICED] = "noticed",
        [NFK_EVENT_HEARD] = "heard",
        [NFK_EVENT_WIND_UP] = "wind_up",
        [NFK_EVENT_FIRED] = "fired",
        [NFK_EVENT_WANTS_TO_FIRE] = "wants_to_fire",
        [NFK_EVENT_HIT] = "hit",
        [NFK_EVENT_DIED] = "died",
        [NFK_EVENT_RESPAWNED] = "respawned",
        [NFK_EVENT_CAPTURED] = "captured",
        [NFK_EVENT_WON] = "won",
        [NFK_EVENT_ACTION] = "action",
        [NFK_EVENT_CANCELLED] = "cancelled",
        [NFK_EVENT_CROSSING] = "crossing",
        [NFK_EVENT_CROSSED] = "crossed",
        [NFK_EVENT_DISPLACED] = "displaced",
        [NFK_EVENT_FELL] = "fell",
        [NFK_EVENT_STRANDED] = "stranded",
        [NFK_EVENT_RECOVERED] = "recovered",
        [NFK_EVENT_DEPARTED] = "departed",
        [NFK_EVENT_CHECKPOINT] = "checkpoint",
        [NFK_EVENT_SIGNAL] = "signal",
        [NFK_EVENT_COLLISION] = "collision",
        [NFK_EVENT_REROUTED] = "rerouted",
        [NFK_EVENT_VANISHED] = "vanished",
        [NFK_EVENT_ROADS_CHANGED] = "roads_changed",
    };
    return type < COUNT_OF(names) && names[type] ? names[type] : "unknown";
}

const char *nfk_cause_name(uint32_t cause) {
    static const char *const names[] = {
        [NFK_CAUSE_NONE] = "none",
        [NFK_CAUSE_OFF_MESH] = "off_mesh",
        [NFK_CAUSE_UNREACHABLE] = "unreachable",
        [NFK_CAUSE_LEADER_GONE] = "leader_gone",
        [NFK_CAUSE_CROWD] = "crowd",
        [NFK_CAUSE_HOST] = "host",
        [NFK_CAUSE_BLOCKED] = "blocked",
        [NFK_CAUSE_INTERRUPTED] = "interrupted",
        [NFK_CAUSE_LINK] = "link",
        [NFK_CAUSE_UNLOADED] = "unloaded",
        [NFK_CAUSE_NO_FLOOR] = "no_floor",
        [NFK_CAUSE_COVERED] = "covered",
        [NFK_CAUSE_NO_DESTINATION] = "no_destination",
        [NFK_CAUSE_CLOSED] = "closed",
        [NFK_CAUSE_GRIDLOCK] = "gridlock",
        [NFK_CAUSE_ROADS_CHANGED] = "roads_changed",
        [NFK_CAUSE_SIGNAL] = "signal",
    };
    return cause < COUNT_OF(names) && names[cause] ? names[cause] : "unknown";
}
