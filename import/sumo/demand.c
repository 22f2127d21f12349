// Reading a file of demand: routes, and the vehicles, trips and flows that use them.
#include "sumo/demand.h"

// What is open, so that an element within it belongs to it. Depths would not tell, since files include each other.
typedef struct DemandReading {
    Sumo *sumo;
    Distribution *group;
    Order *order;
    Route *route;
    District *district;
    Interval interval;
    bool has_group_of_types;
    uint32_t skipped; // open elements that are not read
    const char *path; // a lasting copy of the path of the file that had the last order
} DemandReading;

static nfk_status read_group(DemandReading *reading, const Element *element, Lookup *known) {
    Sumo *sumo = reading->sumo;
    TRY(nf_sumo_new_distribution(sumo, element, reading->order ? NULL : known, &reading->group));
    reading->group->is_open = true;
    reading->has_group_of_types = known == &sumo->types;
    if (reading->order) reading->order->routes = reading->group;
    return nf_sumo_add_listed(sumo, element, known, reading->group);
}

static nfk_status read_edges(DemandReading *reading, const Element *element, Member *member) {
    Route *route = reading->route = nf_sumo_allocate(reading->sumo, sizeof *route);
    double repeats = 0;
    if (!route) return FAIL_NO_MEMORY(element->source);
    member->item = route;
    TRY(nf_xml_number(element, "repeat", 0, INT32_MAX, &repeats));
    TRY(nf_xml_time(element, "cycleTime", 0, &route->cycle));
    route->repeats = (uint32_t)repeats;
    return nf_sumo_keep_attribute(reading->sumo, element, "edges", &route->edges);
}

// A route within a distribution may have an id by which others use it.
static nfk_status read_route(DemandReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    const char *reference = nf_xml_get(element, "refId"), *id = nf_xml_get(element, "id");
    Member member = {.probability = 1};
    TRY(reference ? nf_sumo_find(sumo, element, &sumo->routes, reference, &member.nested)
                  : read_edges(reading, element, &member));
    TRY(nf_xml_number(element, "probability", 0, 1e12, &member.probability));
    nf_sumo_note_attributes(sumo, element, " refId edges probability repeat cycleTime ");
    bool is_named = !reading->order && (!reading->group || (id && !nf_lookup_find(&sumo->routes, id)));
    if (is_named || !reading->group) {
        Distribution *alone;
        TRY(nf_sumo_new_distribution(sumo, element, is_named ? &sumo->routes : NULL, &alone));
        TRY(nf_sumo_add_member(element, alone, member));
        if (reading->order) reading->order->routes = alone;
    }
    return nf_sumo_add_member(element, reading->group, member);
}

static bool is_among(const char *word, const char *list) {
    for (Text listed; nf_xml_word(&list, &listed);) {
        if (strlen(word) == listed.size && memcmp(word, listed.bytes, listed.size) == 0) return true;
    }
    return false;
}

// `best` lists the words that leave the choice to the core, and `usual` those that mean SUMO's default.
static nfk_status read_choice(const Element *element, const char *name, const char *best, const char *usual,
                              Choice *choice) {
    const char *given = nf_xml_get(element, name);
    if (!given || is_among(given, usual)) return NFK_OK;
    choice->kind = is_among(given, best) ? CHOICE_BEST : CHOICE_RANDOM;
    if (choice->kind == CHOICE_BEST || is_among(given, "random random_free random_location free")) return NFK_OK;
    choice->kind = CHOICE_NUMBER;
    return nf_xml_number(element, name, strcmp(name, "departPos") == 0 ? -1e9 : 0, 1e9, &choice->number);
}

static nfk_status read_choices(const Element *element, Order *order) {
    TRY(read_choice(element, "departLane", "best best_prob free allowed", "first", &order->lane));
    TRY(read_choice(element, "departPos", "stop", "base last splitFront", &order->position));
    if (nf_xml_is(element, "departPos", "last")) order->position.kind = CHOICE_LAST;
    TRY(read_choice(element, "departSpeed", "max desired speedLimit avg last", "", &order->speed));
    TRY(read_choice(element, "departEdge", "", "", &order->first_edge));
    return read_choice(element, "arrivalEdge", "", "", &order->last_edge);
}

static nfk_status keep_if_given(Sumo *sumo, const Element *element, const char *name, const char **value) {
    return nf_xml_get(element, name) ? nf_sumo_keep_attribute(sumo, element, name, value) : NFK_OK;
}

static nfk_status read_end(const Sumo *sumo, const Element *element, const char *zone_key, const char *junction_key,
                           const District **district) {
    const char *key = nf_xml_get(element, zone_key) ? zone_key : junction_key, *id = nf_xml_get(element, key);
    *district = id ? nf_sumo_district(sumo, id) : NULL;
    if (!id || *district) return NFK_OK;
    if (key == junction_key) return FAIL_ELEMENT(element, "there is no junction \"%.100s\"", id);
    return FAIL_ELEMENT(element, "there is no taz \"%.100s\"; name its file under `additional`", id);
}

// An edge goes before a district.
static nfk_status read_ends(Sumo *sumo, const Element *element, Order *order) {
    TRY(keep_if_given(sumo, element, "from", &order->from));
    TRY(keep_if_given(sumo, element, "to", &order->to));
    TRY(keep_if_given(sumo, element, "via", &order->via));
    TRY(keep_if_given(sumo, element, "viaJunctions", &order->via_junctions));
    if (is_tag(element, "vehicle")) return NFK_OK; // its districts only say where its route came from
    if (!order->from) TRY(read_end(sumo, element, "fromTaz", "fromJunction", &order->origin));
    return order->to ? NFK_OK : read_end(sumo, element, "toTaz", "toJunction", &order->destination);
}

static nfk_status read_order(DemandReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    const char *type = nf_xml_get(element, "type"), *route = nf_xml_get(element, "route");
    const char *path = element->source->path;
    if (!reading->path || strcmp(reading->path, path) != 0)
        reading->path = nf_sumo_keep(sumo, (Text){path, strlen(path)});
    Order *order = reading->order = reading->path ? nf_sumo_allocate(sumo, sizeof *order) : NULL;
    if (!order) return FAIL_NO_MEMORY(element->source);
    TRY(nf_sumo_define(sumo, element, &sumo->vehicles, order));
    *order = (Order){.path = reading->path, .line = element->line, .is_flow = is_tag(element, "flow")};
    TRY(nf_sumo_keep_attribute(sumo, element, "id", &order->id));
    TRY(nf_sumo_find(sumo, element, &sumo->types, type ? type : "DEFAULT_VEHTYPE", &order->types));
    TRY(route ? nf_sumo_find(sumo, element, &sumo->routes, route, &order->routes) : read_ends(sumo, element, order));
    TRY(read_choices(element, order));
    nf_sumo_note_attributes(sumo, element,
                            " type route from to via fromTaz toTaz fromJunction toJunction viaJunctions depart "
                            "departLane departPos departSpeed departEdge arrivalEdge begin end number period "
                            "vehsPerHour perHour probability ");
    return nf_sumo_read_departures(sumo, element, order, reading->interval);
}

static nfk_status close_order(DemandReading *reading, const Element *element) {
    const Order *order = reading->order;
    reading->order = NULL;
    bool has_stops = order->stops.count > 0;
    bool has_ends = (order->from || order->origin || has_stops) && (order->to || order->destination || has_stops);
    if (order->routes ? order->routes->members.count > 0 : has_ends) return NFK_OK;
    return FAIL_AT(element->source, order->line, NFK_BAD_DATA, "\"%.100s\" has no route, nor from and to", order->id);
}

static nfk_status read_interval(DemandReading *reading, const Element *element) {
    TRY(nf_xml_time(element, "begin", 0, &reading->interval.begin));
    return nf_xml_time(element, "end", reading->interval.begin, &reading->interval.end);
}

static bool is_order(const Element *element) {
    return is_tag(element, "vehicle") || is_tag(element, "trip") || is_tag(element, "flow");
}

static bool is_group(const Element *element) {
    return is_tag(element, "vTypeDistribution") || is_tag(element, "routeDistribution");
}

// The stops of a vehicle's own route are the vehicle's, so they are not repeated and their times are the clock's.
static StopSpan *open_stops(const DemandReading *reading) {
    if (reading->order && !reading->group) return &reading->order->stops;
    return reading->route ? &reading->route->stops : NULL;
}

static nfk_status open_part(void *context, const Element *element) {
    DemandReading *reading = context;
    Sumo *sumo = reading->sumo;
    bool is_top = !reading->order && !reading->group && !reading->route;
    if (reading->skipped) {
        reading->skipped++;
        return NFK_OK;
    }
    if (is_tag(element, "net")) return FAIL_ELEMENT(element, "this is a network, not demand or an additional file");
    if (is_top && is_order(element)) return read_order(reading, element);
    if (is_top && is_tag(element, "interval")) return read_interval(reading, element);
    if (is_top && is_tag(element, "vTypeDistribution")) return read_group(reading, element, &sumo->types);
    if (!reading->group && !reading->route && is_tag(element, "routeDistribution"))
        return read_group(reading, element, &sumo->routes);
    bool is_in_types = reading->group && reading->has_group_of_types;
    if ((is_top || is_in_types) && is_tag(element, "vType")) return nf_sumo_read_type(sumo, element, reading->group);
    if (!is_in_types && !reading->route && is_tag(element, "route")) return read_route(reading, element);
    if (open_stops(reading) && is_tag(element, "stop")) return nf_sumo_read_stop(sumo, element, open_stops(reading));
    if (sumo->lanes.count && nf_sumo_is_stopping_place(element)) return nf_sumo_read_stopping_place(sumo, element);
    if (is_tag(element, "taz")) return nf_sumo_read_district(sumo, element, &reading->district);
    if (reading->district && (is_tag(element, "tazSource") || is_tag(element, "tazSink")))
        return nf_sumo_read_district_edge(sumo, element, reading->district);
    if (element->depth == 0) return NFK_OK;
    if (!is_tag(element, "tlLogic")) nf_sumo_note_element(sumo, element);
    reading->skipped = 1;
    return NFK_OK;
}

static nfk_status close_part(void *context, const Element *element) {
    DemandReading *reading = context;
    if (reading->skipped) {
        reading->skipped--;
        return NFK_OK;
    }
    if (reading->order && is_order(element)) return close_order(reading, element);
    if (is_tag(element, "interval")) reading->interval = (Interval){reading->sumo->begin, NAN};
    if (is_tag(element, "route")) reading->route = NULL;
    if (is_tag(element, "taz")) reading->district = NULL;
    if (reading->group && is_group(element)) {
        reading->group->is_open = false;
        reading->group = NULL;
    }
    return NFK_OK;
}

nfk_status nf_sumo_read_demand(Sumo *sumo, const char *path) {
    DemandReading reading = {.sumo = sumo, .interval = {sumo->begin, NAN}};
    return nf_sumo_read(sumo, path, (XmlReader){.open = open_part, .close = close_part, .context = &reading});
}
