// The edges on which a trip between districts starts and ends, by Dijkstra's search. The core finds the way between
// them when the vehicle departs.
#include "sumo/demand.h"

typedef struct Visit {
    double seconds;
    SumoEdge *edge, *source;
} Visit;

static bool is_before(Visit a, Visit b) {
    return a.seconds != b.seconds ? a.seconds < b.seconds : a.edge->first_lane < b.edge->first_lane;
}

// The open visits are a binary heap.
static bool push(List *open, Visit visit) {
    if (!list_append(open, &visit, 1, sizeof visit)) return false;
    Visit *visits = open->items;
    size_t at = open->count - 1;
    for (; at > 0 && is_before(visit, visits[(at - 1) / 2]); at = (at - 1) / 2) visits[at] = visits[(at - 1) / 2];
    visits[at] = visit;
    return true;
}

static Visit pop(List *open) {
    Visit *visits = open->items, first = visits[0], last = visits[--open->count];
    size_t at = 0;
    for (size_t child = 1; child < open->count; at = child, child = 2 * child + 1) {
        child += child + 1 < open->count && is_before(visits[child + 1], visits[child]);
        if (!is_before(visits[child], last)) break;
        visits[at] = visits[child];
    }
    visits[at] = last;
    return first;
}

static bool reach(const Sumo *sumo, List *open, Visit from, const SumoLane *lane) {
    if (!lane || lane->edge->search == sumo->searches) return true;
    double seconds = from.seconds + lane->length / fmax(lane->speed, 0.01);
    return push(open, (Visit){seconds, lane->edge, from.source ? from.source : lane->edge});
}

static bool expand(const Sumo *sumo, List *open, Visit visit, uint32_t users) {
    for (uint32_t number = visit.edge->last_connection; number;) {
        const SumoConnection *connection = (const SumoConnection *)sumo->connections.items + number - 1;
        const SumoLane *to = sumo_lane(sumo, connection->to);
        bool is_open =
            is_for_vehicles(to) && users & connection->users & sumo_lane(sumo, connection->from)->users & to->users;
        if (is_open && !reach(sumo, open, visit, to)) return false;
        number = connection->next_of_edge;
    }
    return true;
}

bool nf_sumo_quickest_ends(Sumo *sumo, const EdgeLink *sources, const EdgeLink *sinks, uint32_t users,
                           SumoEdge *ends[2]) {
    List open = {0};
    bool has_room = true;
    sumo->searches++;
    ends[0] = ends[1] = NULL;
    for (; sinks; sinks = sinks->next) {
        sinks->edge->goal_of_search = sumo->searches;
        if (nf_sumo_first_lane(sumo, sinks->edge, users)) ends[1] = sinks->edge;
    }
    for (; sources && has_room; sources = sources->next)
        has_room = reach(sumo, &open, (Visit){0}, nf_sumo_first_lane(sumo, sources->edge, users));
    while (open.count && has_room) {
        Visit visit = pop(&open);
        if (visit.edge->search == sumo->searches) continue;
        visit.edge->search = sumo->searches;
        ends[0] = visit.source;
        if (visit.edge->goal_of_search == sumo->searches) {
            ends[1] = visit.edge;
            break;
        }
        has_room = expand(sumo, &open, visit, users);
    }
    free(open.items);
    return has_room;
}
