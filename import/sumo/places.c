// Places in a network that demand refers to: stops, bus stops and their like, and districts.
#include "sumo/demand.h"

#define BRIEF_HALT 0.01 // seconds; a wait of 0 would pass without stopping

// Each kind has ids of its own, but for the first two.
static const char *const place_kinds[] = {"busStop", "trainStop", "containerStop", "chargingStation", "parkingArea"};

double nf_sumo_along(const SumoLane *lane, double position) {
    double share = lane->stated_length > 0 ? position / lane->stated_length : 0;
    return lane->length * fmin(fmax(position < 0 ? 1 + share : share, 0), 1);
}

nfk_vec3 nf_sumo_lane_point(const Sumo *sumo, const SumoLane *lane, double along) {
    const nfk_vec3 *points = sumo_points(sumo, lane);
    double left = fmax(along, 0) * sumo->metre;
    for (uint32_t i = 0; i + 1 < lane->point_count; i++) {
        double span = sumo_distance(points[i], points[i + 1]);
        if (left < span) return sumo_mix(points[i], points[i + 1], left / span);
        left -= span;
    }
    return points[lane->point_count - 1];
}

static nfk_status find_edge(const Sumo *sumo, const Element *element, const char *id, SumoEdge **edge) {
    *edge = (SumoEdge *)nf_lookup_find(&sumo->edges, id);
    return *edge && (*edge)->lane_count ? NFK_OK : FAIL_ELEMENT(element, "there is no edge \"%.100s\"", id);
}

// Reads `lane` or `edge`, and `endPos`.
static nfk_status read_spot(const Sumo *sumo, const Element *element, Stop *stop) {
    const char *id = nf_xml_get(element, "edge");
    if (id) {
        SumoEdge *edge;
        TRY(find_edge(sumo, element, id, &edge));
        stop->lane = sumo_lane(sumo, edge->first_lane);
    } else {
        TRY(nf_xml_require(element, "lane", &id));
        const uint32_t *index = nf_lookup_find(&sumo->lanes_by_id, id);
        if (!index) return FAIL_ELEMENT(element, "there is no lane \"%.100s\"", id);
        stop->lane = sumo_lane(sumo, *index);
    }
    double position = stop->lane->stated_length;
    TRY(nf_xml_number(element, "endPos", -NFK_MAX_NETWORK_LENGTH, NFK_MAX_NETWORK_LENGTH, &position));
    stop->along = nf_sumo_along(stop->lane, position);
    return NFK_OK;
}

static Lookup *places_of_kind(Sumo *sumo, size_t kind) {
    return &sumo->stopping_places[kind ? kind - 1 : 0];
}

static size_t kind_of_place(const Element *element) {
    size_t kind = 0;
    while (kind < COUNT_OF(place_kinds) && !is_tag(element, place_kinds[kind])) kind++;
    return kind;
}

bool nf_sumo_is_stopping_place(const Element *element) {
    return kind_of_place(element) < COUNT_OF(place_kinds);
}

nfk_status nf_sumo_read_stopping_place(Sumo *sumo, const Element *element) {
    Stop *place = nf_sumo_allocate(sumo, sizeof *place);
    TRY(nf_sumo_define(sumo, element, places_of_kind(sumo, kind_of_place(element)), place));
    return read_spot(sumo, element, place);
}

static nfk_status locate_stop(Sumo *sumo, const Element *element, Stop *stop) {
    for (size_t kind = 0; kind < COUNT_OF(place_kinds); kind++) {
        const char *id = nf_xml_get(element, place_kinds[kind]);
        const Stop *place = id ? nf_lookup_find(places_of_kind(sumo, kind), id) : NULL;
        if (!id) continue;
        if (!place) {
            return FAIL_ELEMENT(element, "there is no %s \"%.100s\"; name its file under `additional`",
                                place_kinds[kind], id);
        }
        *stop = *place;
        return NFK_OK;
    }
    return read_spot(sumo, element, stop);
}

static bool is_set(const Element *element, const char *name) {
    return nf_xml_get(element, name) && !nf_xml_is(element, name, "false") && !nf_xml_is(element, name, "0");
}

// A stop with a speed is a waypoint, which is passed.
nfk_status nf_sumo_read_stop(Sumo *sumo, const Element *element, StopSpan *stops) {
    Stop stop = {0};
    if (sumo->lanes.count) TRY(locate_stop(sumo, element, &stop));
    if (!stop.lane || stop.lane->edge->function != EDGE_NORMAL) {
        nf_sumo_unmodelled(sumo, "stops that are not on an edge of a SUMO network (they are left out)");
        return NFK_OK;
    }
    double speed = 0;
    stop.until = -1;
    TRY(nf_xml_time(element, "duration", -1, &stop.seconds));
    TRY(nf_xml_time(element, "until", -1, &stop.until));
    TRY(nf_xml_number(element, "speed", 0, 1e9, &speed));
    stop.seconds = speed > 0 ? 0 : fmax(stop.seconds, BRIEF_HALT);
    if (speed > 0) nf_sumo_unmodelled(sumo, "a waypoint's speed (it is passed at any)");
    if (is_set(element, "triggered") || is_set(element, "containerTriggered"))
        nf_sumo_unmodelled(sumo, "triggered stops (they wait for nobody)");
    if (is_set(element, "parking") || nf_xml_get(element, "parkingArea"))
        nf_sumo_unmodelled(sumo, "parking (the vehicle stays on the road)");
    nf_sumo_note_attributes(
        sumo, element,
        " lane edge busStop trainStop containerStop chargingStation parkingArea startPos endPos "
        "friendlyPos duration until speed triggered containerTriggered parking actType tripId arrival ");
    if (stops->count++ == 0) stops->first = (uint32_t)sumo->stops.count;
    return list_append(&sumo->stops, &stop, 1, sizeof stop) ? NFK_OK : FAIL_NO_MEMORY(element->source);
}

nfk_status nf_sumo_read_district(Sumo *sumo, const Element *element, District **district) {
    *district = nf_sumo_allocate(sumo, sizeof **district);
    TRY(nf_sumo_define(sumo, element, &sumo->districts, *district));
    const char *list = nf_xml_get(element, "edges");
    for (Text word; list && nf_xml_word(&list, &word);) {
        const char *id = nf_sumo_keep(sumo, word);
        SumoEdge *edge;
        if (!id) return FAIL_NO_MEMORY(element->source);
        TRY(find_edge(sumo, element, id, &edge));
        if (!nf_sumo_link_edge(sumo, &(*district)->sources, edge) ||
            !nf_sumo_link_edge(sumo, &(*district)->sinks, edge))
            return FAIL_NO_MEMORY(element->source);
    }
    return NFK_OK;
}

// SUMO ignores their weights when it routes.
nfk_status nf_sumo_read_district_edge(Sumo *sumo, const Element *element, District *district) {
    const char *id;
    SumoEdge *edge;
    TRY(nf_xml_require(element, "id", &id));
    TRY(find_edge(sumo, element, id, &edge));
    EdgeLink **list = is_tag(element, "tazSource") ? &district->sources : &district->sinks;
    return nf_sumo_link_edge(sumo, list, edge) ? NFK_OK : FAIL_NO_MEMORY(element->source);
}

const District *nf_sumo_district(const Sumo *sumo, const char *id) {
    const District *zone = nf_lookup_find(&sumo->districts, id);
    const SumoJunction *junction = nf_lookup_find(&sumo->junctions, id);
    return zone || !junction ? zone : &junction->district;
}
