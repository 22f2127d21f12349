// Creating the vehicles that demand asks for: each draws its type and route, and gets its stops and its start.
#include <stdio.h>

#include "sumo/demand.h"

// One vehicle's definition, and the lists that it points into. The next vehicle uses the lists again.
typedef struct Making {
    Sumo *sumo;
    const Order *order;
    Source source; // of the order
    nfk_vehicle_def def;
    List text, word;            // char: the route's edges, and one other id
    List roads;                 // const char *
    List points, waits, untils; // nfk_vec3, double, double
    const Stop *first_stop;
    bool is_left_out;
    char *name; // with room for the longest
} Making;

static nfk_status append(const Making *making, List *list, const void *item, size_t size) {
    return list_append(list, item, 1, size) ? NFK_OK : FAIL_NO_MEMORY(&making->source);
}

static nfk_status refuse(const Making *making, const char *noun, const char *id) {
    return FAIL_AT(&making->source, making->order->line, NFK_BAD_DATA, "there is no %s \"%.100s\"", noun, id);
}

// The text lasts until the next call. Null without memory.
static const char *terminated(Making *making, Text word) {
    making->word.count = 0;
    bool has_room = list_append(&making->word, word.bytes, word.size, 1) && list_append(&making->word, "", 1, 1);
    return has_room ? making->word.items : NULL;
}

// `shift` is the SUMO time from which the stop's `until` counts.
static nfk_status add_stop(Making *making, const Stop *stop, double shift) {
    Sumo *sumo = making->sumo;
    uint32_t users = making->def.lane_users;
    const SumoLane *lane = is_for_vehicles(stop->lane) && stop->lane->users & users
                               ? stop->lane
                               : nf_sumo_first_lane(sumo, stop->lane->edge, users);
    if (!lane) return refuse(making, "lane for this vehicle on edge", stop->lane->edge->id);
    if (making->points.count == NFK_MAX_VEHICLE_POINTS) {
        nf_sumo_unmodelled(sumo, "more stops than a vehicle may have (the rest are passed)");
        return NFK_OK;
    }
    nfk_vec3 point =
        nf_sumo_lane_point(sumo, lane, fmax(stop->along - making->def.length / sumo->metre / 2, stop->along / 2));
    double until = stop->until < 0 ? 0 : fmin(fmax(stop->until + shift - sumo->begin, 0), SUMO_SECONDS);
    TRY(append(making, &making->points, &point, sizeof point));
    TRY(append(making, &making->waits, &stop->seconds, sizeof stop->seconds));
    return append(making, &making->untils, &until, sizeof until);
}

static const Stop *stop_in(const Sumo *sumo, StopSpan stops, uint32_t index) {
    return (const Stop *)sumo->stops.items + stops.first + index;
}

static nfk_status add_stops(Making *making, StopSpan stops, double shift) {
    if (stops.count && !making->first_stop) making->first_stop = stop_in(making->sumo, stops, 0);
    for (uint32_t i = 0; i < stops.count; i++) TRY(add_stop(making, stop_in(making->sumo, stops, i), shift));
    return NFK_OK;
}

static nfk_status split_edges(Making *making, const char *edges) {
    making->text.count = 0;
    char *names = list_append(&making->text, edges, strlen(edges) + 1, 1);
    if (!names) return FAIL_NO_MEMORY(&making->source);
    const char *rest = edges;
    for (Text word; nf_xml_word(&rest, &word);) {
        char *name = names + (word.bytes - edges);
        name[word.size] = '\0';
        TRY(append(making, &making->roads, &name, sizeof name));
    }
    return NFK_OK;
}

static size_t choose_index(Sumo *sumo, Choice choice, size_t count, size_t usual) {
    if (choice.kind == CHOICE_RANDOM) return (size_t)(nf_sumo_random(sumo) * (double)count);
    return choice.kind == CHOICE_NUMBER && choice.number < (double)count ? (size_t)choice.number : usual;
}

// Cuts the route down to departEdge and arrivalEdge.
static void trim_route(Making *making) {
    const char **roads = making->roads.items;
    size_t count = making->roads.count, first = choose_index(making->sumo, making->order->first_edge, count, 0);
    Choice last_edge = making->order->last_edge;
    last_edge.number = fmax(last_edge.number - (double)first, 0);
    if (count == 0) return;
    memmove(roads, roads + first, (count - first) * sizeof *roads);
    making->roads.count = 1 + choose_index(making->sumo, last_edge, count - first, count - first - 1);
}

// A point on another edge parts two laps' stops, which the core would otherwise serve at once if they are at one place.
static nfk_status part_laps(Making *making, const Route *route, size_t count) {
    const SumoLane *longest = NULL;
    for (size_t i = 0; route->stops.count == 1 && i < count; i++) {
        const SumoEdge *edge = nf_lookup_find(&making->sumo->edges, ((const char **)making->roads.items)[i]);
        const SumoLane *lane = edge ? nf_sumo_first_lane(making->sumo, edge, making->def.lane_users) : NULL;
        if (lane && edge != stop_in(making->sumo, route->stops, 0)->lane->edge &&
            (!longest || lane->length > longest->length))
            longest = lane;
    }
    return longest ? add_stop(making, &(Stop){longest, longest->length / 2, .until = -1}, 0) : NFK_OK;
}

static nfk_status plan_route(Making *making, double depart) {
    const Route *route = nf_sumo_draw(making->sumo, making->order->routes);
    making->def.job = NFK_JOB_ROUTE;
    TRY(split_edges(making, route->edges));
    TRY(add_stops(making, route->stops, depart));
    size_t count = making->roads.count;
    for (uint32_t repeat = 1; repeat <= route->repeats && count; repeat++) {
        if (making->roads.count + count > NFK_MAX_ROUTE_ROADS) {
            nf_sumo_unmodelled(making->sumo, "more repeats than a route may have (it ends sooner)");
            break;
        }
        for (size_t i = 0; i < count; i++) {
            const char *road = ((const char **)making->roads.items)[i];
            TRY(append(making, &making->roads, &road, sizeof road));
        }
        TRY(part_laps(making, route, count));
        TRY(add_stops(making, route->stops, depart + repeat * route->cycle));
    }
    trim_route(making);
    return add_stops(making, making->order->stops, depart - making->order->begin);
}

// A trip as it is planned from one place to the next. A place is a list of edges, of which the quickest is taken.
typedef struct Trip {
    const EdgeLink *sources;
    EdgeLink last; // the edge that the trip has come to
    SumoEdge *first;
} Trip;

static nfk_status go_on_to(Making *making, Trip *trip, const EdgeLink *sinks) {
    SumoEdge *ends[2] = {trip->sources ? trip->sources->edge : NULL, sinks ? sinks->edge : NULL};
    bool has_choice = !trip->sources || !sinks || trip->sources->next || sinks->next;
    if (has_choice && !nf_sumo_quickest_ends(making->sumo, trip->sources, sinks, making->def.lane_users, ends))
        return FAIL_NO_MEMORY(&making->source);
    if (!ends[0] || !ends[1]) {
        nf_sumo_unmodelled(making->sumo, "trips from or to districts with no edge for them (they are left out)");
        making->is_left_out = true;
        return NFK_OK;
    }
    if (!trip->first) trip->first = ends[0];
    trip->last.edge = ends[1];
    trip->sources = &trip->last;
    return NFK_OK;
}

static nfk_status find_edge(const Making *making, const char *id, EdgeLink *link) {
    *link = (EdgeLink){.edge = (SumoEdge *)nf_lookup_find(&making->sumo->edges, id)};
    return link->edge && link->edge->lane_count ? NFK_OK : refuse(making, "road", id);
}

// With stops, SUMO's vias must hold the stops' edges too. So the stops are served as their edges come by.
static nfk_status pass_vias(Making *making, Trip *trip, double shift, StopSpan *stops) {
    const Order *order = making->order;
    const char *list = order->via ? order->via : order->via_junctions;
    for (Text word; list && !making->is_left_out && nf_xml_word(&list, &word);) {
        const char *id = terminated(making, word);
        if (!id) return FAIL_NO_MEMORY(&making->source);
        const District *junction = order->via ? NULL : nf_sumo_district(making->sumo, id);
        EdgeLink via = {0};
        TRY(order->via ? find_edge(making, id, &via) : junction ? NFK_OK : refuse(making, "junction", id));
        StopSpan here = {stops->first, 0};
        while (here.count < stops->count && stop_in(making->sumo, here, here.count)->lane->edge == trip->last.edge)
            here.count++;
        TRY(add_stops(making, here, shift));
        *stops = (StopSpan){stops->first + here.count, stops->count - here.count};
        TRY(go_on_to(making, trip, junction ? junction->sinks : &via));
        if (making->is_left_out || (stops->count && stop_in(making->sumo, *stops, 0)->lane->edge == trip->last.edge))
            continue;
        const SumoLane *lane = sumo_lane(making->sumo, trip->last.edge->first_lane);
        TRY(add_stop(making, &(Stop){lane, lane->length / 2, .until = -1}, 0));
    }
    return NFK_OK;
}

// A trip without `from` or `to` starts or ends on the edge of its first or last stop.
static nfk_status plan_trip(Making *making, double depart) {
    const Order *order = making->order;
    StopSpan stops = order->stops;
    EdgeLink to = {0};
    Trip trip = {.sources = order->origin ? order->origin->sources : &trip.last};
    if (order->from) TRY(find_edge(making, order->from, &trip.last));
    if (!order->from && !order->origin) trip.last.edge = stop_in(making->sumo, stops, 0)->lane->edge;
    if (order->to) TRY(find_edge(making, order->to, &to));
    if (!order->to && !order->destination) to.edge = stop_in(making->sumo, stops, stops.count - 1)->lane->edge;
    TRY(pass_vias(making, &trip, depart - order->begin, &stops));
    TRY(add_stops(making, stops, depart - order->begin));
    for (uint32_t i = 0; i < stops.count && !making->is_left_out; i++)
        TRY(go_on_to(making, &trip, &(EdgeLink){.edge = stop_in(making->sumo, stops, i)->lane->edge}));
    if (!making->is_left_out) TRY(go_on_to(making, &trip, order->destination ? order->destination->sinks : &to));
    if (making->is_left_out) return NFK_OK;
    TRY(append(making, &making->roads, &trip.first->id, sizeof(const char *)));
    return append(making, &making->roads, &trip.last.edge->id, sizeof(const char *));
}

// Demand may also run on roads that the scene draws. Then only the core knows them.
static nfk_status plan_drawn_trip(Making *making) {
    const Order *order = making->order;
    if (order->via) nf_sumo_unmodelled(making->sumo, "via without a SUMO network (the quickest way is taken)");
    TRY(append(making, &making->roads, &order->from, sizeof order->from));
    return append(making, &making->roads, &order->to, sizeof order->to);
}

// Null if the core is to choose.
static nfk_status choose_lane(const Making *making, const SumoEdge *edge, const SumoLane **chosen) {
    Sumo *sumo = making->sumo;
    Choice choice = making->order->lane;
    *chosen = choice.kind == CHOICE_BEST ? NULL : nf_sumo_first_lane(sumo, edge, making->def.lane_users);
    for (uint32_t i = 0, seen = 0; choice.kind == CHOICE_RANDOM && i < edge->lane_count; i++) {
        const SumoLane *lane = sumo_lane(sumo, edge->first_lane + i);
        if (is_for_vehicles(lane) && lane->users & making->def.lane_users && nf_sumo_random(sumo) * ++seen < 1)
            *chosen = lane;
    }
    if (choice.kind != CHOICE_NUMBER) return NFK_OK;
    *chosen = choice.number < edge->lane_count ? sumo_lane(sumo, edge->first_lane + (uint32_t)choice.number) : NULL;
    if (*chosen && is_for_vehicles(*chosen)) return NFK_OK;
    return FAIL_AT(&making->source, making->order->line, NFK_BAD_DATA, "edge \"%.100s\" has no lane %g for vehicles",
                   edge->id, choice.number);
}

// SUMO counts a pavement among an edge's lanes, and the core does not.
static nfk_status choose_start(Making *making) {
    Sumo *sumo = making->sumo;
    nfk_vehicle_def *def = &making->def;
    Choice position = making->order->position, speed = making->order->speed;
    const SumoEdge *edge =
        making->roads.count ? nf_lookup_find(&sumo->edges, *(const char **)making->roads.items) : NULL;
    const SumoLane *first = edge ? nf_sumo_first_lane(sumo, edge, UINT32_MAX) : NULL, *lane = NULL;
    if (first) TRY(choose_lane(making, edge, &lane));
    if (lane && lane->moved_users & def->lane_users) lane--;
    if (lane) def->depart_lane = (int32_t)(lane->index - first->index);
    if (!lane) lane = first;
    double along = position.kind == CHOICE_NUMBER ? position.number : -1;
    if (lane && position.kind == CHOICE_NUMBER) along = nf_sumo_along(lane, position.number);
    if (lane && position.kind == CHOICE_RANDOM) along = nf_sumo_random(sumo) * lane->length;
    if (position.kind == CHOICE_BEST && making->first_stop && making->first_stop->lane->edge == edge)
        along = making->first_stop->along;
    def->depart_position = along < 0 ? -1 : along * sumo->metre;
    if (position.kind == CHOICE_LAST) def->depart_position = NFK_BEHIND_LAST;
    double top = lane ? fmin(lane->speed * sumo->metre, def->speed) : def->speed;
    if (speed.kind == CHOICE_NUMBER) def->start_speed = fmin(speed.number * sumo->metre, top);
    if (speed.kind == CHOICE_RANDOM) def->start_speed = top * nf_sumo_random(sumo);
    if (speed.kind == CHOICE_BEST) def->start_speed = top;
    return NFK_OK;
}

static nfk_status name_roads_and_vehicle(Making *making, uint32_t index) {
    const char **roads = making->roads.items, *id = making->order->id;
    for (size_t i = 0; i < making->roads.count; i++) {
        const SumoEdge *edge = strlen(roads[i]) > NFK_MAX_NAME ? nf_lookup_find(&making->sumo->edges, roads[i]) : NULL;
        if (edge) roads[i] = edge->name;
    }
    char number[16] = "";
    if (making->order->is_flow) (void)snprintf(number, sizeof number, ".%u", index);
    making->word.count = 0;
    if (!list_append(&making->word, id, strlen(id), 1) || !list_append(&making->word, number, strlen(number) + 1, 1))
        return FAIL_NO_MEMORY(&making->source);
    nf_sumo_shorten(making->word.items, making->name);
    return NFK_OK;
}

static nfk_status create_vehicle(Making *making, const Departure *departure) {
    Sumo *sumo = making->sumo;
    const Order *order = making->order = departure->order;
    nfk_vehicle_def *def = &making->def;
    making->source.path = order->path;
    making->roads.count = making->points.count = making->waits.count = making->untils.count = 0;
    making->first_stop = NULL;
    *def = *(const nfk_vehicle_def *)nf_sumo_draw(sumo, order->types);
    def->job = NFK_JOB_TRIP;
    making->is_left_out = (def->lane_users & ~(uint32_t)NFK_USER_PEDESTRIAN) == 0;
    if (making->is_left_out) {
        nf_sumo_unmodelled(sumo, "vehicles of classes that do not drive (they are left out)");
        return NFK_OK;
    }
    TRY(order->routes       ? plan_route(making, departure->time)
        : sumo->lanes.count ? plan_trip(making, departure->time)
                            : plan_drawn_trip(making));
    if (making->is_left_out) return NFK_OK;
    TRY(choose_start(making));
    TRY(name_roads_and_vehicle(making, departure->index));
    def->name = making->name;
    def->depart = departure->time - sumo->begin;
    def->roads = making->roads.items;
    def->road_count = (uint32_t)making->roads.count;
    def->point_count = (uint32_t)making->points.count;
    if (def->point_count) {
        def->points = making->points.items;
        def->waits = making->waits.items;
        def->wait_until = making->untils.items;
    }
    return nf_source_blame(&making->source, order->line, sumo->world, nfk_vehicle_create(sumo->world, def, NULL));
}

static int compare_departures(const void *a, const void *b) {
    const Departure *first = a, *second = b;
    if (first->time != second->time) return first->time < second->time ? -1 : 1;
    return first->serial < second->serial ? -1 : first->serial > second->serial;
}

// In order of time, each vehicle goes straight to the end of the core's queue.
nfk_status nf_sumo_create_vehicles(Sumo *sumo) {
    Departure *departures = sumo->departures.items;
    char name[NFK_MAX_NAME + 1];
    Making making = {.sumo = sumo, .name = name, .source.error = sumo->scene->error};
    nfk_status status = NFK_OK;
    if (departures) qsort(departures, sumo->departures.count, sizeof *departures, compare_departures);
    for (size_t i = 0; departures && i < sumo->departures.count && status == NFK_OK; i++)
        status = create_vehicle(&making, &departures[i]);
    List *lists[] = {&making.text, &making.word, &making.roads, &making.points, &making.waits, &making.untils};
    for (size_t i = 0; i < COUNT_OF(lists); i++) free(lists[i]->items);
    return status;
}
