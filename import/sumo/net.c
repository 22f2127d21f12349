// Reading a .net.xml: junctions, edges, lanes and connections.
// Right of way comes from each connection's `state` and from the shapes, so `request` and its indices are not needed.
#include <stdio.h>

#include "sumo/sumo.h"
#include "text/number.h"

// A lane's length is reported if it differs from its shape's by more than both of these.
#define LENGTH_SLACK 25.0 // metres
#define LENGTH_SHARE 0.25

typedef struct NetReading {
    Sumo *sumo;
    SumoEdge *edge;      // that is open
    const char *type_id; // likewise
    ProgramReading programs;
    bool has_odd_length;
} NetReading;

bool nf_sumo_link_edge(Sumo *sumo, EdgeLink **list, SumoEdge *edge) {
    EdgeLink *link = nf_sumo_allocate(sumo, sizeof *link);
    if (!link) return false;
    *link = (EdgeLink){edge, *list};
    *list = link;
    return true;
}

const SumoLane *nf_sumo_first_lane(const Sumo *sumo, const SumoEdge *edge, uint32_t users) {
    for (uint32_t i = 0; i < edge->lane_count; i++) {
        const SumoLane *lane = sumo_lane(sumo, edge->first_lane + i);
        if (is_for_vehicles(lane) && lane->users & users) return lane;
    }
    return NULL;
}

static nfk_status read_restriction(NetReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    const char *name, *given;
    nfk_speed_limit limit;
    TRY(nf_xml_require(element, "vClass", &name));
    TRY(nf_xml_require(element, "speed", &given));
    TRY(nf_xml_number(element, "speed", 0.01, NFK_MAX_SPEED, &limit.speed));
    limit.users = nf_sumo_users(sumo, name);
    LookupEntry *entry = nf_lookup_enter(&sumo->edge_types, reading->type_id);
    if (entry && !entry->value) entry->value = nf_sumo_allocate(sumo, sizeof(EdgeType));
    if (!entry || !entry->value) return FAIL_NO_MEMORY(element->source);
    EdgeType *type = (EdgeType *)entry->value;
    uint32_t place = 0;
    while (place < type->limit_count && type->limits[place].users != limit.users) place++;
    if (place == COUNT_OF(type->limits))
        return FAIL_ELEMENT(element, "a type has more restrictions than there are classes");
    type->limits[place] = limit;
    type->limit_count += place == type->limit_count;
    return NFK_OK;
}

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

static nfk_status read_junction(Sumo *sumo, const Element *element) {
    SumoJunction *junction;
    TRY(find_junction(sumo, element, "id", &junction));
    if (junction) junction->is_left_before_right = nf_xml_is(element, "type", "left_before_right");
    if (nf_xml_is(element, "type", "rail_signal")) nf_sumo_unmodelled(sumo, "rail signals (trains follow on sight)");
    return NFK_OK;
}

static nfk_status join_ends(Sumo *sumo, const Element *element, SumoEdge *edge) {
    TRY(find_junction(sumo, element, "from", &edge->ends[0]));
    TRY(find_junction(sumo, element, "to", &edge->ends[1]));
    bool has_room = (!edge->ends[0] || nf_sumo_link_edge(sumo, &edge->ends[0]->district.sources, edge)) &&
                    (!edge->ends[1] || nf_sumo_link_edge(sumo, &edge->ends[1]->district.sinks, edge));
    return has_room ? NFK_OK : FAIL_NO_MEMORY(element->source);
}

static nfk_status read_edge(NetReading *reading, const Element *element) {
    static const char *const functions[] = {"normal", "internal", "crossing", "walkingarea"};
    Sumo *sumo = reading->sumo;
    SumoEdge *edge = reading->edge = nf_sumo_allocate(sumo, sizeof *edge);
    if (!edge) return FAIL_NO_MEMORY(element->source);
    TRY(nf_sumo_keep_attribute(sumo, element, "id", &edge->id));
    edge->name = nf_sumo_name(sumo, edge->id);
    if (!edge->name) return FAIL_NO_MEMORY(element->source);
    if (nf_xml_get(element, "bidi")) TRY(nf_sumo_keep_attribute(sumo, element, "bidi", &edge->opposite));
    if (nf_xml_get(element, "type")) edge->type = nf_lookup_find(&sumo->edge_types, nf_xml_get(element, "type"));
    edge->first_lane = (uint32_t)sumo->lanes.count;
    edge->function =
        nf_xml_get(element, "function") && !nf_xml_is(element, "function", "connector") ? EDGE_OTHER : EDGE_NORMAL;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (nf_xml_is(element, "function", functions[i])) edge->function = (EdgeFunction)i;
    }
    if (edge->function == EDGE_OTHER) return FAIL_ELEMENT(element, "edge \"%.100s\" has an unknown function", edge->id);
    if (edge->function == EDGE_NORMAL) TRY(join_ends(sumo, element, edge));
    return nf_sumo_define(sumo, element, &sumo->edges, edge);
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
        if (lane->point_count)
            lane->length += sumo_distance(sumo_points(sumo, lane)[lane->point_count - 1], point) / sumo->metre;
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

// Only the first lane whose length is odd is named.
static nfk_status read_length(NetReading *reading, const Element *element, SumoLane *lane) {
    lane->stated_length = lane->length;
    TRY(nf_xml_number(element, "length", 0, NFK_MAX_NETWORK_LENGTH, &lane->stated_length));
    double odds = fabs(lane->stated_length - lane->length);
    if (reading->has_odd_length || !is_for_vehicles(lane) || odds <= fmax(LENGTH_SLACK, LENGTH_SHARE * lane->length))
        return NFK_OK;
    char note[200];
    (void)snprintf(note, sizeof note,
                   "lengths that differ from shapes (edge \"%.60s\" is driven as %.0f m and not %.0f m)",
                   lane->edge->id, lane->length, lane->stated_length);
    nf_sumo_unmodelled(reading->sumo, note);
    reading->has_odd_length = true;
    return NFK_OK;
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
    TRY(read_length(reading, element, &lane));
    if (nf_xml_get(element, "changeLeft") || nf_xml_get(element, "changeRight"))
        nf_sumo_unmodelled(sumo, "bans on changing lane");
    if (nf_xml_get(element, "id")) {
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
    SumoEdge *edge = sumo_lane(sumo, connection.from)->edge;
    connection.next_of_edge = edge->last_connection;
    edge->last_connection = (uint32_t)sumo->connections.count + 1;
    return list_append(&sumo->connections, &connection, 1, sizeof connection) ? NFK_OK
                                                                              : FAIL_NO_MEMORY(element->source);
}

static nfk_status open_part(void *context, const Element *element) {
    NetReading *reading = context;
    Sumo *sumo = reading->sumo;
    if (element->depth == 0 && sumo->include_depth == 0) {
        sumo->left_hand = nf_xml_is(element, "lefthand", "true") || nf_xml_is(element, "lefthand", "1");
        return is_tag(element, "net")
                   ? NFK_OK
                   : FAIL_ELEMENT(element, "a SUMO network starts with <net>, not <%.60s>; netconvert makes one",
                                  element->tag);
    }
    if (reading->programs.program || is_tag(element, "tlLogic"))
        return nf_sumo_open_program_part(&reading->programs, element);
    if (!reading->edge && is_tag(element, "edge")) return read_edge(reading, element);
    if (reading->edge && is_tag(element, "lane")) return read_lane(reading, element);
    if (is_tag(element, "connection")) return read_connection(sumo, element);
    if (is_tag(element, "junction")) return read_junction(sumo, element);
    if (is_tag(element, "type")) return nf_sumo_keep_attribute(sumo, element, "id", &reading->type_id);
    if (reading->type_id && is_tag(element, "restriction")) return read_restriction(reading, element);
    if (element->depth > 0) nf_sumo_note_element(sumo, element);
    return NFK_OK;
}

static nfk_status close_part(void *context, const Element *element) {
    NetReading *reading = context;
    if (is_tag(element, "edge")) reading->edge = NULL;
    if (is_tag(element, "type")) reading->type_id = NULL;
    return nf_sumo_close_program_part(&reading->programs, element);
}

nfk_status nf_sumo_read_network(Sumo *sumo, const char *path) {
    NetReading reading = {.sumo = sumo, .programs.sumo = sumo};
    return nf_sumo_read(sumo, path, (XmlReader){.open = open_part, .close = close_part, .context = &reading});
}
