// Choosing between doors, or links. An agent that sees a crowd ahead works out how long it would queue at the
// bottleneck of its route, and takes another way if that is clearly quicker (after van Toll, Cook and Geraerts, 2012).
//
// A bottleneck's wait comes from the routes that lead through it now, and not from how fast it has been. So an agent
// that changes its mind counts at the other door from that moment, and the next agent to choose sees it there. Agents
// choose one at a time and need a clear gain, so a crowd shares itself out and does not swing from door to door.
#include "base/tasks.h"
#include "crowd/flow/bottleneck.h"
#include "crowd/plan/request.h"
#include "crowd/sleep.h"

#define CHOICE_SECONDS 2    // between an agent's choices, at least
#define MAX_CHOICES 2       // in a step
#define ORDER_CHOICES 16    // in one order, so that an agent cannot be sent to and fro for ever
#define BUDGET_SHARE 4      // choices get this part of the path budget, on top of it
#define MAX_TRIED 3         // other ways that one choice tries
#define MIN_GAIN 1.5        // seconds that another way must save,
#define MIN_GAIN_SHARE 0.2  // besides this share of the wait
#define REJOINING_RADII 100 // of route past the bottleneck, within which another way must have joined it again
#define SEARCH_WORK 4000    // polygons that a search for one may take

typedef struct {
    const CrowdStep *step;
    PathRequest request; // from the agent to a point of its route
    double length;       // of the route between the two, in metres
    Barrier shunned[MAX_TRIED];
    uint32_t shunned_count;
    uint64_t work;
} Choice;

static bool may_choose(const Crowd *crowd, uint32_t slot) {
    const Walker *walker = &crowd->walkers.items[slot];
    bool is_queued = walker->link_state == LINK_STATE_QUEUED && walker->route.ahead != NONE;
    if (!(is_queued || (walker->flow.sees_crowd && is_under_way(walker))) || walker->speed == 0) return false;
    if (walker->planning.choices >= ORDER_CHOICES) return false;
    return walker->planning.need == NEED_NOTHING && !walker->planning.avoids_blockers && !is_returning(walker) &&
           walker->duty.kind == DUTY_NONE && !(is_searched_for(crowd, slot) && crowd->request.doubt == DOUBT_NONE);
}

// A point that is neither end of a link, since a path that rejoins there would lose the link.
static bool find_rejoining_point(Choice *choice, double metres) {
    const Routes *routes = &choice->step->crowd->routes;
    const Walker *walker = &choice->step->crowd->walkers.items[choice->request.slot];
    const RoutePoint *point = &walker->route.point;
    double left = distance_left(walker);
    for (bool is_exit = false;
         point->next != NONE && (left - point->left < metres || is_exit || is_link_entry(point));) {
        is_exit = is_link_entry(point);
        point = &routes->points.items[point->next];
    }
    choice->length = left - point->left;
    return nf_locate_route_point(&choice->step->meshes->items[walker->mesh], point, &choice->request.goal);
}

// Leaves the shortest way that keeps out of the shunned bottlenecks in the query, unless it is longer than this.
static bool search(Choice *choice, PathQuery *query, double longest) {
    QueryFilter filter = nf_request_filter(choice->step, &choice->request);
    filter.on_foot = false;
    if (nf_connectivity_reaches(&query->connectivity, &filter, choice->request.start, choice->request.goal,
                                &choice->work) != NFK_OK)
        return false;
    nf_path_query_begin(query, &filter, choice->request.start, choice->request.goal);
    nf_path_query_bar(query, choice->shunned, choice->shunned_count);
    nf_path_query_give_up_at(query, longest);
    nfk_status status = nf_path_query_run(query, &filter, SEARCH_WORK);
    choice->work += query->work;
    return status == NFK_OK;
}

static double cost_of(Path path) {
    double metres = 0;
    for (uint32_t i = 0; i + 1 < path.count; i++)
        metres +=
            max_of(path.legs[i].cost,
                   path.legs[i].link.id ? 0 : to_metres(units_between(path.locations[i].at, path.locations[i + 1].at)));
    return metres;
}

static void take_way(CrowdStep *step, const Choice *choice, Path path) {
    Walker *walker = &step->crowd->walkers.items[choice->request.slot];
    if (!nf_request_take_path(step, &choice->request, path)) {
        step->context.out_of_memory = true;
        return;
    }
    if (step->crowd->request.slot == choice->request.slot) step->crowd->request.active = false;
    walker->planning.is_chosen = true;
    walker->planning.choices++;
    walker->planning.doubt = DOUBT_NONE;
    walker->claim = (PassageClaim){.scouted = UNSCOUTED};
    walker->flow.lane = (Heading){0};
    note_progress(walker, distance_left(walker));
}

// An agent that is to choose in this step, and the bottleneck of its route.
typedef struct {
    const CrowdStep *step;
    uint32_t slot;
    Bottleneck worst;
    uint64_t work;
} Chooser;

static void find_bottlenecks(void *data, uint32_t begin, uint32_t end) {
    for (Chooser *chooser = (Chooser *)data + begin; chooser < (Chooser *)data + end; chooser++) {
        chooser->work = 0;
        chooser->worst = nf_bottleneck_of_route(chooser->step, chooser->slot, &chooser->work);
    }
}

// Returns whether the agent has taken another way.
static bool choose(CrowdStep *step, Chooser *chooser) {
    uint32_t slot = chooser->slot;
    const Walker *walker = &step->crowd->walkers.items[slot];
    double radius = step->context.entities->bodies.items[slot].radius;
    Choice choice = {step, .request = {.active = true, .is_detour = true, .slot = slot, .start = walker->location}};
    Bottleneck worst = chooser->worst;
    double gain = (1 - MIN_GAIN_SHARE) * worst.wait - MIN_GAIN;
    if (gain <= 0 || !find_rejoining_point(&choice, worst.along + REJOINING_RADII * radius)) return false;
    PathQuery *query = &step->scratch->planners[0].query;
    bool is_quicker = false;
    while (!is_quicker && choice.shunned_count < MAX_TRIED && worst.wait > 0) {
        choice.shunned[choice.shunned_count++] = worst.barrier;
        if (!search(&choice, query, choice.length + gain * walker->speed)) break;
        Path path = path_found_by(query);
        worst = nf_bottleneck_of_path(step, slot, path, &choice.work);
        is_quicker = (cost_of(path) - choice.length) / walker->speed + worst.wait < gain;
        if (is_quicker) take_way(step, &choice, path);
    }
    chooser->work += choice.work;
    return is_quicker;
}

// The round visits each agent once in CHOICE_SECONDS, or as often as the budget allows.
static uint32_t list_choosers(const CrowdStep *step, Chooser choosers[MAX_CHOICES]) {
    Crowd *crowd = step->crowd;
    uint32_t count = crowd->walkers.count;
    uint32_t period = (uint32_t)(CHOICE_SECONDS / step->context.seconds) + 1;
    uint64_t phase = step->context.number % period;
    uint32_t listed = 0;
    for (uint64_t visits = (phase + 1) * count / period - phase * count / period; visits > 0 && listed < MAX_CHOICES;
         visits--) {
        uint32_t slot = crowd->next_to_choose < count ? crowd->next_to_choose : 0;
        crowd->next_to_choose = slot + 1;
        if (is_awake(crowd, slot) && step->context.entities->bodies.items[slot].exists && may_choose(crowd, slot))
            choosers[listed++] = (Chooser){step, .slot = slot};
    }
    return listed;
}

// Most agents find nothing to gain, so threads weigh the bottlenecks first. Once one has taken another way, those after
// it weigh theirs again.
void nf_crowd_choose_routes(CrowdStep *step, uint64_t budget) {
    Chooser choosers[MAX_CHOICES];
    if (budget < BUDGET_SHARE) return;
    uint32_t count = list_choosers(step, choosers);
    nf_parallel_for(step->context.tasks, count, 1, find_bottlenecks, choosers);
    uint64_t work = 0;
    for (uint32_t i = 0; i < count && work < budget / BUDGET_SHARE; i++) {
        bool has_changed = choose(step, &choosers[i]);
        work += choosers[i].work;
        if (work >= budget / BUDGET_SHARE) {
            step->crowd->next_to_choose = choosers[i].slot + 1;
        } else if (has_changed) {
            nf_parallel_for(step->context.tasks, count - i - 1, 1, find_bottlenecks, &choosers[i + 1]);
        }
    }
    *step->work += work;
}
