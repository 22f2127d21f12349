// Reading a .net.xml: edges, lanes, connections and signal programs.
// Right of way comes from each connection's `state` and from the shapes, so `request` and its indices are not needed.
#include <math.h>

#include "sumo/sumo.h"
#include "text/number.h"

typedef struct NetReading {
    Sumo *sumo;
    SumoEdge *edge;       // that is open
    SumoProgram *program; // likewise
} NetReading;

// Edges name their junctions before those are defined.
static nfk_status find_junction(Sumo *sumo, const Element *element, const char *key, SumoJunction **junction) {
    const char *id = nf_xml_get(element, key);
    *junction = id ? (SumoJunction *)nf_lookup_find(&sumo->junctions, id) : NULL;
    if (!id || *junction) return NFK_OK;
    TRY(nf_sumo_keep_attribute(sumo, element, key, &id));
    *junction = nf_sumo_allocate(sumo, sizeof **junction);
    LookupEntry *entry = *junction ? nf_lookup_enter(&sumo->junctions, id) : NULL;
    if (!entry) return FAIL_NO_MEMORY(element->source);
    (*junction)->number = (uint32_t)sumo->junctions.count;
    entry->value = *junction;
    return NFK_OK;
}

static nfk_status read_edge(NetReading *reading, const Element *element) {
    static const char *const functions[] = {"normal", "internal", "crossing", "walkingarea"};
    Sumo *sumo = reading->sumo;
    SumoEdge *edge = reading->edge = nf_sumo_allocate(sumo, sizeof *edge);
    if (!edge) return FAIL_NO_MEMORY(element->source);
    TRY(nf_sumo_keep_attribute(sumo, element, "id", &edge->id));
    TRY(find_junction(sumo, element, "from", &edge->ends[0]));
    TRY(find_junction(sumo, element, "to", &edge->ends[1]));
    edge->first_lane = (uint32_t)sumo->lanes.count;
    edge->function =
        nf_xml_get(element, "function") && !nf_xml_is(element, "function", "connector") ? EDGE_OTHER : EDGE_NORMAL;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (nf_xml_is(element, "function", functions[i])) edge->function = (EdgeFunction)i;
    }
    if (edge->function == EDGE_OTHER) return FAIL_ELEMENT(element, "edge \"%.100s\" has an unknown function", edge->id);
    LookupEntry *entry = nf_lookup_enter(&sumo->edges, edge->id);
    if (!entry) return FAIL_NO_MEMORY(element->source);
    if (entry->value) return FAIL_ELEMENT(element, "duplicate edge \"%.100s\"", edge->id);
    entry->value = edge;
    return NFK_OK;
}

// x,y or x,y,z
static bool parse_point(Text word, nfk_vec3 *point) {
    double numbers[3] = {0};
    size_t count = 0;
    while (count < 3 && nf_number_take(&word, &numbers[count]) && fabs(numbers[count++]) <= NFK_MAX_ROAD_COORDINATE) {
        *point = (nfk_vec3){numbers[0], numbers[2], 0 - numbers[1]};
        if (word.size == 0) return count >= 2;
        if (*word.bytes != ',') break;
        word = (Text){word.bytes + 1, word.size - 1};
    }
    return false;
}

static nfk_status read_shape(Sumo *sumo, const Element *element, SumoLane *lane) {
    const char *shape;
    TRY(nf_xml_require(element, "shape", &shape));
    lane->first_point = (uint32_t)sumo->points.count;
    for (Text word; nf_xml_word(&shape, &word); lane->point_count++) {
        nfk_vec3 point;
        if (!parse_point(word, &point)) {
            return FAIL_ELEMENT(element, "\"%.*s\" in the shape of edge \"%.100s\" is not x,y or x,y,z within %d m",
                                (int)(word.size < 60 ? word.size : 60), word.bytes, lane->edge->id,
                                NFK_MAX_ROAD_COORDINATE);
        }
        point = nfk_world_from_metres(sumo->world, point);
        if (!list_append(&sumo->points, &point, 1, sizeof point)) return FAIL_NO_MEMORY(element->source);
    }
    if (sumo->points.count > NFK_MAX_LANE_POINTS || sumo->lanes.count >= NFK_MAX_LANES) {
        return FAIL_AT(element->source, element->line, NFK_LIMIT, "more than %d lanes or %d points", NFK_MAX_LANES,
                       NFK_MAX_LANE_POINTS);
    }
    bool is_drawn =
        lane->point_count >= 2 || lane->edge->function == EDGE_INTERNAL || lane->edge->function == EDGE_WALKING_AREA;
    return is_drawn ? NFK_OK
                    : FAIL_ELEMENT(element, "a lane of edge \"%.100s\" needs two points at least", lane->edge->id);
}

static nfk_status read_lane(NetReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    SumoLane lane = {.edge = reading->edge,
                     .users = nf_sumo_permissions(sumo, element),
                     .width = 3.2,
                     .index = NO_INDEX,
                     .onward = NO_INDEX};
    TRY(nf_xml_number(element, "width", -1, 100, &lane.width));
    TRY(nf_xml_number(element, "speed", 0, NFK_MAX_SPEED, &lane.speed));
    if (lane.width <= 0) lane.width = 3.2;
    TRY(read_shape(sumo, element, &lane));
    if (nf_xml_get(element, "changeLeft") || nf_xml_get(element, "changeRight"))
        nf_sumo_unmodelled(sumo, "bans on changing lane");
    if (reading->edge->function == EDGE_INTERNAL) {
        const char *id;
        uint32_t *index = nf_sumo_allocate(sumo, sizeof *index);
        TRY(nf_sumo_keep_attribute(sumo, element, "id", &id));
        LookupEntry *entry = index ? nf_lookup_enter(&sumo->lanes_by_id, id) : NULL;
        if (!entry) return FAIL_NO_MEMORY(element->source);
        *index = (uint32_t)sumo->lanes.count;
        entry->value = index;
    }
    reading->edge->lane_count++;
    return list_append(&sumo->lanes, &lane, 1, sizeof lane) ? NFK_OK : FAIL_NO_MEMORY(element->source);
}

static nfk_status find_lane(const Sumo *sumo, const Element *element, const char *edge_key, const char *lane_key,
                            uint32_t *lane) {
    const char *id, *given;
    double index = 0;
    TRY(nf_xml_require(element, edge_key, &id));
    TRY(nf_xml_require(element, lane_key, &given));
    TRY(nf_xml_number(element, lane_key, 0, NFK_MAX_LANES, &index));
    const SumoEdge *edge = nf_lookup_find(&sumo->edges, id);
    if (!edge) return FAIL_ELEMENT(element, "there is no edge \"%.100s\"", id);
    if (index >= edge->lane_count) return FAIL_ELEMENT(element, "edge \"%.100s\" has no lane %.20s", id, given);
    *lane = edge->first_lane + (uint32_t)index;
    return NFK_OK;
}

static nfk_status read_connection(Sumo *sumo, const Element *element) {
    SumoConnection connection = {.via = NO_INDEX, .users = nf_sumo_permissions(sumo, element), .state = 'M'};
    const char *via = nf_xml_get(element, "via"), *state = nf_xml_get(element, "state");
    double light = -1;
    TRY(find_lane(sumo, element, "from", "fromLane", &connection.from));
    TRY(find_lane(sumo, element, "to", "toLane", &connection.to));
    TRY(nf_xml_number(element, "linkIndex", -1, NFK_MAX_SIGNAL_LIGHTS, &light));
    if (state) connection.state = *state;
    if (via && *via) {
        const uint32_t *index = nf_lookup_find(&sumo->lanes_by_id, via);
        if (!index) return FAIL_ELEMENT(element, "there is no internal lane \"%.100s\"", via);
        connection.via = *index;
    }
    if (light >= 0 && nf_xml_get(element, "tl")) TRY(nf_sumo_keep_attribute(sumo, element, "tl", &connection.signal));
    connection.light = light >= 0 ? (uint32_t)light : 0;
    if (sumo_lane(sumo, connection.from)->edge->function == EDGE_INTERNAL) {
        sumo_lane(sumo, connection.from)->onward = connection.via;
        return NFK_OK;
    }
    return list_append(&sumo->connections, &connection, 1, sizeof connection) ? NFK_OK
                                                                              : FAIL_NO_MEMORY(element->source);
}

// The last program of an id is the one that runs.
static nfk_status read_program(NetReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    SumoProgram *program = reading->program = nf_sumo_allocate(sumo, sizeof *program);
    if (!program) return FAIL_NO_MEMORY(element->source);
    TRY(nf_sumo_keep_attribute(sumo, element, "id", &program->id));
    program->offset = sumo->begin;
    if (!nf_xml_is(element, "offset", "begin")) {
        program->offset = 0;
        TRY(nf_xml_time(element, "offset", -SUMO_SECONDS, &program->offset));
    }
    program->first_phase = (uint32_t)sumo->phases.count;
    if (nf_xml_get(element, "type") && !nf_xml_is(element, "type", "static"))
        nf_sumo_unmodelled(sumo, "actuated signals (they run as static)");
    LookupEntry *entry = nf_lookup_enter(&sumo->programs, program->id);
    if (!entry) return FAIL_NO_MEMORY(element->source);
    const SumoProgram *old = entry->value;
    if (old) {
        // Kept if this one has no phases, and only moves the offset.
        program->first_phase = old->first_phase;
        program->phase_count = old->phase_count;
        program->number = NO_INDEX;
    }
    entry->value = program;
    return NFK_OK;
}

static nfk_status read_phase(NetReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    SumoProgram *program = reading->program;
    nfk_signal_phase phase = {0};
    const char *duration;
    TRY(nf_xml_require(element, "duration", &duration));
    TRY(nf_xml_time(element, "duration", 1e-3, &phase.seconds));
    TRY(nf_sumo_keep_attribute(sumo, element, "state", &phase.lights));
    for (char *old = strchr(phase.lights, 'Y'); old; old = strchr(old, 'Y')) *old = 'y'; // amber with priority
    if (program->number == NO_INDEX)
        *program = (SumoProgram){program->id, program->offset, .first_phase = (uint32_t)sumo->phases.count};
    const nfk_signal_phase *first =
        program->phase_count ? (nfk_signal_phase *)sumo->phases.items + program->first_phase : &phase;
    if (strspn(phase.lights, "GgsyruoO") != strlen(phase.lights) || strlen(phase.lights) != strlen(first->lights)) {
        return FAIL_ELEMENT(
            element, "the states of signal \"%.100s\" must be equally long, and of the letters GgsyruoO", program->id);
    }
    if (nf_xml_get(element, "next")) nf_sumo_unmodelled(sumo, "a phase's next");
    program->phase_count++;
    return list_append(&sumo->phases, &phase, 1, sizeof phase) ? NFK_OK : FAIL_NO_MEMORY(element->source);
}

static nfk_status open_program_part(void *context, const Element *element) {
    NetReading *reading = context;
    if (element->depth == 1) reading->program = NULL;
    if (element->depth == 1 && is_tag(element, "tlLogic")) return read_program(reading, element);
    return reading->program && is_tag(element, "phase") ? read_phase(reading, element) : NFK_OK;
}

static nfk_status open_part(void *context, const Element *element) {
    static const char *const harmless[] = {"location", "type",       "restriction", "junction", "request",
                                           "param",    "roundabout", "tlLogic",     "phase"};
    NetReading *reading = context;
    Sumo *sumo = reading->sumo;
    if (element->depth == 0) {
        sumo->left_hand = nf_xml_is(element, "lefthand", "true") || nf_xml_is(element, "lefthand", "1");
        return is_tag(element, "net")
                   ? NFK_OK
                   : FAIL_ELEMENT(element, "a SUMO network starts with <net>, not <%.60s>; netconvert makes one",
                                  element->tag);
    }
    if (element->depth == 1) reading->edge = NULL;
    TRY(open_program_part(context, element));
    if (element->depth == 1 && is_tag(element, "edge")) return read_edge(reading, element);
    if (reading->edge && is_tag(element, "lane")) return read_lane(reading, element);
    if (is_tag(element, "connection")) return read_connection(sumo, element);
    if (is_tag(element, "junction") && nf_xml_is(element, "type", "rail_signal"))
        nf_sumo_unmodelled(sumo, "rail signals");
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (is_tag(element, harmless[i])) return NFK_OK;
    }
    nf_sumo_unmodelled(sumo, element->tag);
    return NFK_OK;
}

nfk_status nf_sumo_read_network(Sumo *sumo, const char *path) {
    NetReading reading = {.sumo = sumo};
    return nf_xml_read(path, sumo->error, (XmlReader){.open = open_part, .context = &reading});
}

nfk_status nf_sumo_read_programs(Sumo *sumo, const char *path) {
    NetReading reading = {.sumo = sumo};
    return nf_xml_read(path, sumo->error, (XmlReader){.open = open_program_part, .context = &reading});
}
