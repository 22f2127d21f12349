// Reading demand: vehicle types, routes, and the vehicles, trips and flows that use them.
#include <math.h>
#include <stdio.h>

#include "sumo/sumo.h"
#include "text/number.h"

#define DAY 86400.0 // seconds: how long a flow without an end runs

// A vehicle, trip or flow whose element is open: its route may still follow, as a child.
typedef struct Order {
    const char *id;
    uint32_t line;
    bool is_flow, is_trip;
    const Distribution *types, *routes;
    const char *edges;
    double depart, period, count, lane, position;
} Order;

typedef struct DemandReading {
    Sumo *sumo;
    Distribution *group; // the distribution that is open
    Order order;
    uint32_t skipped_depth; // within an element that is not modelled; otherwise 0
    List names, roads;      // scratch: char, and const char *
} DemandReading;

static nfk_status new_distribution(Sumo *sumo, const Element *element, Lookup *known, Distribution **made) {
    const char *id;
    TRY(nf_sumo_keep_attribute(sumo, element, "id", &id));
    LookupEntry *entry = nf_lookup_enter(known, id);
    *made = nf_sumo_allocate(sumo, sizeof **made);
    if (!entry || !*made || !list_append(&sumo->distributions, made, 1, sizeof(Distribution *)))
        return FAIL_NO_MEMORY(element->source);
    if (entry->value) return FAIL_ELEMENT(element, "duplicate %s \"%.100s\"", element->tag, id);
    entry->value = *made;
    return NFK_OK;
}

static nfk_status add_member(const Element *element, Distribution *distribution, Member member) {
    if (!distribution) return NFK_OK;
    distribution->total += member.probability;
    return list_append(&distribution->members, &member, 1, sizeof member) ? NFK_OK : FAIL_NO_MEMORY(element->source);
}

static nfk_status find(const Element *element, const Lookup *known, const char *noun, const char *id,
                       const Distribution **found) {
    *found = nf_lookup_find(known, id);
    if (!*found) return FAIL_ELEMENT(element, "there is no %s \"%.100s\" before this line", noun, id);
    return (*found)->members.count ? NFK_OK : FAIL_ELEMENT(element, "%s \"%.100s\" is empty", noun, id);
}

// By SplitMix64 (Steele, Lea and Flood, 2014), from the world's seed.
static const void *draw(Sumo *sumo, const Distribution *distribution) {
    uint64_t bits = sumo->draws += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    double left = (double)(bits >> 11) * 0x1p-53 * distribution->total;
    const Member *member = distribution->members.items, *last = member + distribution->members.count - 1;
    for (; member < last && left >= member->probability; member++) left -= member->probability;
    return member->item;
}

static nfk_status read_length(const Sumo *sumo, const Element *element, const char *name, double least, double most,
                              double *length) {
    double metres = NAN;
    TRY(nf_xml_number(element, name, least, most, &metres));
    if (!isnan(metres)) *length = fmin(metres, NFK_MAX_SPEED) * sumo->metre;
    return NFK_OK;
}

static void note_other_attributes(Sumo *sumo, const Element *element, const char *known) {
    for (const char **name = element->attributes; *name; name += 2) {
        char word[64];
        (void)snprintf(word, sizeof word, " %.60s ", *name);
        if (!strstr(known, word)) nf_sumo_unmodelled(sumo, *name);
    }
}

static nfk_status read_type(DemandReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    const char *name = nf_xml_get(element, "vClass");
    nfk_vehicle_def *def = nf_sumo_allocate(sumo, sizeof *def);
    Member member = {def, 1};
    Distribution *alone;
    if (!def) return FAIL_NO_MEMORY(element->source);
    if (!nf_sumo_class(sumo, name ? name : "passenger", def))
        return FAIL_ELEMENT(element, "unknown vClass \"%.60s\"", name);
    TRY(read_length(sumo, element, "length", 0.01, NFK_MAX_VEHICLE_SIZE, &def->length));
    TRY(read_length(sumo, element, "width", 0.01, NFK_MAX_VEHICLE_SIZE, &def->width));
    TRY(read_length(sumo, element, "minGap", 0, NFK_MAX_VEHICLE_SIZE, &def->gap));
    TRY(read_length(sumo, element, "accel", 0.01, NFK_MAX_SPEED, &def->acceleration));
    TRY(read_length(sumo, element, "decel", 0.01, NFK_MAX_SPEED, &def->braking));
    TRY(read_length(sumo, element, "maxSpeed", 0.01, 1e9, &def->speed));
    TRY(nf_xml_number(element, "probability", 0, 1e12, &member.probability));
    note_other_attributes(sumo, element,
                          " id vClass length width minGap accel decel maxSpeed probability color guiShape ");
    TRY(new_distribution(sumo, element, &sumo->types, &alone));
    TRY(add_member(element, alone, member));
    return add_member(element, reading->group, member);
}

// Its members may be listed by name, as well as inside it.
static nfk_status read_group(DemandReading *reading, const Element *element, Lookup *known, const char *list_key) {
    const char *list = nf_xml_get(element, list_key), *weights = nf_xml_get(element, "probabilities");
    TRY(new_distribution(reading->sumo, element, known, &reading->group));
    for (Text word; list && nf_xml_word(&list, &word);) {
        const char *id = nf_sumo_keep(reading->sumo, word);
        const Distribution *listed;
        if (!id) return FAIL_NO_MEMORY(element->source);
        TRY(find(element, known, list_key, id, &listed));
        Member member = *(const Member *)listed->members.items;
        if (weights &&
            !(nf_xml_word(&weights, &word) && nf_number_parse(word, &member.probability) && member.probability >= 0)) {
            return FAIL_ELEMENT(element, "probabilities must hold a number for each of %s", list_key);
        }
        TRY(add_member(element, reading->group, member));
    }
    return NFK_OK;
}

static nfk_status read_route(DemandReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    const char *edges = NULL, *reference = nf_xml_get(element, "refId");
    Distribution *alone = NULL;
    if (reference) {
        const Distribution *referred;
        TRY(find(element, &sumo->routes, "route", reference, &referred));
        edges = ((const Member *)referred->members.items)->item;
    } else {
        TRY(nf_sumo_keep_attribute(sumo, element, "edges", &edges));
    }
    Member member = {edges, 1};
    TRY(nf_xml_number(element, "probability", 0, 1e12, &member.probability));
    note_other_attributes(sumo, element, " id refId edges probability color cost exitTimes ");
    if (reading->order.id) {
        if (!reading->order.edges) reading->order.edges = edges;
        reading->order.is_trip = false;
    } else if (!reading->group ||
               (nf_xml_get(element, "id") && !nf_lookup_find(&sumo->routes, nf_xml_get(element, "id")))) {
        TRY(new_distribution(sumo, element, &sumo->routes, &alone));
    }
    TRY(add_member(element, alone, member));
    return add_member(element, reading->group, member);
}

static nfk_status read_flow_times(Sumo *sumo, const Element *element, Order *order) {
    double end = NAN, hourly = 0, chance = 0;
    const char *period = nf_xml_get(element, "period");
    order->depart = sumo->begin;
    order->count = -1;
    TRY(nf_xml_time(element, "begin", 0, &order->depart));
    TRY(nf_xml_time(element, "end", order->depart, &end));
    TRY(nf_xml_number(element, "number", 0, NFK_MAX_VEHICLES, &order->count));
    TRY(nf_xml_number(element, nf_xml_get(element, "perHour") ? "perHour" : "vehsPerHour", 1e-6, 1e9, &hourly));
    TRY(nf_xml_number(element, "probability", 1e-9, 1, &chance));
    if (period && strncmp(period, "exp(", 4) == 0) {
        Text rate = {period + 4, strlen(period + 4)};
        if (!nf_number_take(&rate, &chance) || chance <= 0)
            return FAIL_ELEMENT(element, "period must be a time, or exp(rate)");
    } else {
        TRY(nf_xml_time(element, "period", 1e-3, &order->period));
    }
    if (chance > 0) nf_sumo_unmodelled(sumo, "random flows (they are evenly spaced)");
    if (chance > 0 || hourly > 0) order->period = chance > 0 ? 1 / chance : 3600 / hourly;
    if (order->period == 0 && order->count < 0)
        return FAIL_ELEMENT(element, "a flow needs number, period, vehsPerHour or probability");
    double span = isnan(end) ? DAY : end - order->depart;
    if (order->period == 0) order->period = span / fmax(order->count, 1);
    if (order->count < 0) order->count = ceil(span / order->period - 1e-9);
    if (order->count <= NFK_MAX_VEHICLES) return NFK_OK;
    return FAIL_AT(element->source, element->line, NFK_LIMIT, "the flow has more vehicles than the limit of %d",
                   NFK_MAX_VEHICLES);
}

// A word such as "best" or "random" leaves the choice to the core.
static double number_or_default(Sumo *sumo, const Element *element, const char *name, const char *what_it_does) {
    const char *given = nf_xml_get(element, name);
    double number = -1;
    if (!given || strcmp(given, what_it_does) == 0) return -1;
    if (nf_number_parse((Text){given, strlen(given)}, &number) && number >= 0) return number;
    char note[80];
    (void)snprintf(note, sizeof note, "%s=%.20s", name, number < 0 && *given == '-' ? "negative" : given);
    nf_sumo_unmodelled(sumo, note);
    return -1;
}

static nfk_status read_ends(Sumo *sumo, const Element *element, Order *order) {
    const char *from, *to;
    TRY(nf_xml_require(element, "from", &from));
    TRY(nf_xml_require(element, "to", &to));
    size_t size = strlen(from) + strlen(to) + 2;
    char *edges = nf_sumo_allocate(sumo, size);
    if (!edges) return FAIL_NO_MEMORY(element->source);
    (void)snprintf(edges, size, "%s %s", from, to);
    order->edges = edges;
    order->is_trip = true;
    return NFK_OK;
}

static nfk_status read_order(DemandReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    Order *order = &reading->order;
    const char *type = nf_xml_get(element, "type"), *route = nf_xml_get(element, "route"), *depart;
    *order = (Order){.line = element->line, .is_flow = is_tag(element, "flow"), .count = 1};
    TRY(nf_sumo_keep_attribute(sumo, element, "id", &order->id));
    LookupEntry *entry = nf_lookup_enter(&sumo->vehicles, order->id);
    if (!entry) return FAIL_NO_MEMORY(element->source);
    if (entry->value) return FAIL_ELEMENT(element, "duplicate %s \"%.100s\"", element->tag, order->id);
    entry->value = order->id;
    if (!type || strcmp(type, "DEFAULT_VEHTYPE") == 0) {
        order->types = nf_lookup_find(&sumo->types, "DEFAULT_VEHTYPE");
        if (order->types && order->types->members.count == 0) order->types = NULL;
    } else {
        TRY(find(element, &sumo->types, "vType", type, &order->types));
    }
    if (route) TRY(find(element, &sumo->routes, "route", route, &order->routes));
    if (!route && (is_tag(element, "trip") || nf_xml_get(element, "from"))) TRY(read_ends(sumo, element, order));
    order->lane = number_or_default(sumo, element, "departLane", "best");
    order->position = number_or_default(sumo, element, "departPos", "base");
    note_other_attributes(sumo, element,
                          " id type route from to depart departLane departPos color begin end number period "
                          "vehsPerHour perHour probability ");
    if (order->is_flow) return read_flow_times(sumo, element, order);
    TRY(nf_xml_require(element, "depart", &depart));
    return nf_xml_time(element, "depart", 0, &order->depart);
}

static bool split_edges(DemandReading *reading, const char *edges) {
    reading->names.count = reading->roads.count = 0;
    char *names = list_append(&reading->names, edges, strlen(edges) + 1, 1);
    const char *rest = edges;
    for (Text word; names && nf_xml_word(&rest, &word);) {
        char *name = names + (word.bytes - edges);
        name[word.size] = '\0';
        if (!list_append(&reading->roads, &name, 1, sizeof name)) return false;
    }
    return names != NULL;
}

// SUMO counts a pavement among an edge's lanes, and the core does not.
static nfk_status place_lane(const Sumo *sumo, const Source *source, const Order *order, nfk_vehicle_def *def) {
    const SumoEdge *edge = order->lane >= 0 && def->road_count ? nf_lookup_find(&sumo->edges, def->roads[0]) : NULL;
    if (!edge) return NFK_OK;
    if (order->lane >= edge->lane_count ||
        !is_for_vehicles(sumo_lane(sumo, edge->first_lane + (uint32_t)order->lane))) {
        return FAIL_AT(source, order->line, NFK_BAD_DATA, "edge \"%.100s\" has no lane %g for vehicles", edge->id,
                       order->lane);
    }
    def->depart_lane = 0;
    for (uint32_t i = 0; i < (uint32_t)order->lane; i++)
        def->depart_lane += is_for_vehicles(sumo_lane(sumo, edge->first_lane + i));
    return NFK_OK;
}

static nfk_status create_vehicle(DemandReading *reading, const Source *source, const char *name, double depart) {
    Sumo *sumo = reading->sumo;
    const Order *order = &reading->order;
    nfk_vehicle_def def;
    nf_sumo_class(sumo, "passenger", &def);
    if (order->types) def = *(const nfk_vehicle_def *)draw(sumo, order->types);
    if (!split_edges(reading, order->routes ? draw(sumo, order->routes) : order->edges)) return FAIL_NO_MEMORY(source);
    def.name = name;
    def.job = order->is_trip ? NFK_JOB_TRIP : NFK_JOB_ROUTE;
    def.roads = reading->roads.items;
    def.road_count = (uint32_t)reading->roads.count;
    def.depart = depart - sumo->begin;
    def.depart_position = order->position < 0 ? -1 : order->position * sumo->metre;
    TRY(place_lane(sumo, source, order, &def));
    return nf_source_blame(source, order->line, sumo->world, nfk_vehicle_create(sumo->world, &def, NULL));
}

static nfk_status close_order(DemandReading *reading, const Source *source) {
    const Order *order = &reading->order;
    if (!order->routes && !order->edges)
        return FAIL_AT(source, order->line, NFK_BAD_DATA, "\"%.100s\" has no route, nor from and to", order->id);
    for (uint32_t i = 0; i < (uint32_t)order->count; i++) {
        char name[NFK_MAX_NAME + 16];
        double depart = order->depart + i * order->period;
        (void)snprintf(name, sizeof name, "%.256s.%u", order->id, i);
        if (depart >= reading->sumo->begin)
            TRY(create_vehicle(reading, source, order->is_flow ? name : order->id, depart));
    }
    return NFK_OK;
}

static bool is_order(const Element *element) {
    return is_tag(element, "vehicle") || is_tag(element, "trip") || is_tag(element, "flow");
}

static nfk_status open_part(void *context, const Element *element) {
    DemandReading *reading = context;
    Sumo *sumo = reading->sumo;
    if (element->depth == 0 && is_tag(element, "net"))
        return FAIL_ELEMENT(element, "this is a network, not demand or an additional file");
    if (element->depth == 0 || reading->skipped_depth) return NFK_OK;
    if (element->depth == 1 && is_order(element)) return read_order(reading, element);
    if (is_tag(element, "vType")) return read_type(reading, element);
    if (is_tag(element, "route")) return read_route(reading, element);
    if (element->depth == 1 && is_tag(element, "vTypeDistribution"))
        return read_group(reading, element, &sumo->types, "vTypes");
    if (element->depth == 1 && is_tag(element, "routeDistribution"))
        return read_group(reading, element, &sumo->routes, "routes");
    if (is_tag(element, "routeDistribution")) {
        nf_sumo_unmodelled(sumo, "a vehicle's own routeDistribution (it takes the first route)");
        return NFK_OK;
    }
    if (!is_tag(element, "param") && !is_tag(element, "tlLogic")) nf_sumo_unmodelled(sumo, element->tag);
    reading->skipped_depth = element->depth;
    return NFK_OK;
}

static nfk_status close_part(void *context, const Element *element) {
    DemandReading *reading = context;
    if (element->depth == reading->skipped_depth) reading->skipped_depth = 0;
    if (element->depth != 1) return NFK_OK;
    if (reading->order.id) TRY(close_order(reading, element->source));
    reading->order.id = NULL;
    reading->group = NULL;
    return NFK_OK;
}

nfk_status nf_sumo_read_demand(Sumo *sumo, const char *path) {
    DemandReading reading = {.sumo = sumo};
    nfk_status status =
        nf_xml_read(path, sumo->error, (XmlReader){.open = open_part, .close = close_part, .context = &reading});
    free(reading.names.items);
    free(reading.roads.items);
    return status;
}
