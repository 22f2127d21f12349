#include "crowd/plan/planner.h"

#include "crowd/plan/plan.h"
#include "crowd/plan/request.h"

#define NEAR 32             // metres to a goal, within which the exact search is tried first
#define NEAR_WORK 400       // that it may then take: about what a coarse path costs
#define IMPROVING_WORK 2000 // that it may take to better a route, before that is left to the long search
#define REPAIR_REACH 4      // times the way that a goal has moved: how far from the end a repair begins, at least
#define POINTS_A_WORK 4     // of a route, to look through

void nf_planner_init(Planner *planner, const Memory *memory) {
    *planner = (Planner){.memory = memory, .coarse.memory = memory};
    nf_path_query_init(&planner->query, memory);
}

void nf_planner_clear(Planner *planner) {
    planner->answers.count = planner->points.count = planner->legs.count = 0;
}

// A request that is being answered.
typedef struct {
    Planner *planner;
    const CrowdStep *step;
    const Walker *walker;
    QueryFilter filter;
    Answer answer;
    uint64_t allowance;
    bool is_alone; // it has no party to share a coarse search with
} Job;

static uint64_t work_left(const Job *job) {
    return job->allowance > job->answer.work ? job->allowance - job->answer.work : 0;
}

static bool keep_path(Job *job, AnswerKind kind, Path path) {
    Planner *planner = job->planner;
    job->answer.kind = kind;
    job->answer.sketched = path.sketched;
    job->answer.points = (Range){planner->points.count, path.count};
    // The two arrays must stay in step even without memory, since they hold other batches' answers too.
    planner->out_of_memory |= !ARRAY_MAKE_ROOM(planner->memory, &planner->legs, path.count) ||
                              !ARRAY_APPEND(planner->memory, &planner->points, path.locations, path.count) ||
                              !ARRAY_APPEND(planner->memory, &planner->legs, path.legs, path.count);
    return true;
}

static bool search_exactly(Job *job, const QueryFilter *filter, NavLocation start, uint64_t most) {
    PathQuery *query = &job->planner->query;
    if (work_left(job) == 0) return false;
    nf_path_query_begin(query, filter, start, job->answer.draft.request.goal);
    nfk_status status = nf_path_query_run(query, filter, most < work_left(job) ? most : work_left(job));
    job->answer.work += query->work;
    job->planner->out_of_memory |= status == NFK_NO_MEMORY;
    return status == NFK_OK;
}

static bool try_exact(Job *job, uint64_t most) {
    return search_exactly(job, &job->filter, job->walker->location, most) &&
           keep_path(job, ANSWER_BEST, path_found_by(&job->planner->query));
}

// Finds the last corner of the route that is well short of a goal's move, and past every link. NONE if there is none.
static uint32_t find_last_kept(Job *job, Point *before) {
    const RoutePoint *points = job->step->crowd->routes.points.items;
    uint32_t last = job->walker->route.ahead;
    uint32_t count = 0;
    for (; points[last].next != NONE; count++) last = points[last].next;
    job->answer.work += count / POINTS_A_WORK;
    double reach = REPAIR_REACH * to_metres(units_between(points[last].place.at, job->answer.draft.request.goal.at));
    uint32_t kept = NONE;
    Point previous = job->walker->location.at;
    for (uint32_t i = job->walker->route.ahead; i != last && points[i].left >= reach; i = points[i].next) {
        kept = i;
        *before = previous;
        previous = points[i].place.at;
    }
    return kept != NONE && !points[kept].link.id ? kept : NONE;
}

// A repair holds only if the route still wraps round the corner at which the repair begins.
static bool try_repair(Job *job) {
    const Mesh *mesh = job->filter.mesh;
    Point before = {0};
    NavLocation start;
    if (job->walker->planning.need != NEED_REPAIR || job->walker->route.ahead == NONE) return false;
    job->answer.from = find_last_kept(job, &before);
    if (job->answer.from == NONE) return false;
    const RoutePoint *corner = &job->step->crowd->routes.points.items[job->answer.from];
    QueryFilter on_foot = job->filter;
    on_foot.on_foot = true;
    if (!nf_locate_route_point(mesh, corner, &start) ||
        island_of(mesh, start) != island_of(mesh, job->answer.draft.request.goal) ||
        !search_exactly(job, &on_foot, start, NEAR_WORK)) {
        return false;
    }
    Path path = path_found_by(&job->planner->query);
    return side(before, start.at, path.locations[1].at) * corner->turn >= 0 && keep_path(job, ANSWER_ENDING, path);
}

static bool try_coarse(Job *job) {
    Planner *planner = job->planner;
    CoarseSearch *search = &planner->coarse;
    NavLocation goal = job->answer.draft.request.goal;
    double head = job->answer.draft.request.is_detour ? HUGE_VAL : TRACED_LENGTH + job->walker->speed;
    if (work_left(job) == 0 || planner->out_of_memory) return false;
    if (!planner->has_party_search || !same_point(search->goal.at, goal.at) || search->goal.polygon != goal.polygon)
        planner->has_party_search = nf_coarse_begin(search, &planner->query.connectivity, &job->filter, goal);
    nfk_status status = planner->has_party_search
                            ? nf_coarse_path_from(search, job->walker->location, head, work_left(job))
                            : NFK_NO_MEMORY;
    job->answer.work += search->work;
    planner->out_of_memory |= status == NFK_NO_MEMORY;
    return status == NFK_OK &&
           keep_path(job, ANSWER_ROUGH,
                     (Path){search->path.items, search->legs.items, search->path.count, search->sketched});
}

static bool find_path(Job *job) {
    const PathRequest *request = &job->answer.draft.request;
    if (request->doubt != DOUBT_NONE) return try_exact(job, IMPROVING_WORK);
    double metres = to_metres(units_between(request->start.at, request->goal.at));
    bool is_near = request->is_detour || metres < NEAR || baked_mesh(job->filter.mesh)->index;
    job->filter.may_be_straight = metres < NEAR && !request->is_detour;
    if (job->walker->planning.is_chosen && try_repair(job)) return true;
    if ((is_near && try_exact(job, NEAR_WORK)) || try_repair(job)) return true;
    bool is_quick = !is_near && job->is_alone && metres < nf_quick_trip(job->filter.mesh);
    return (is_quick && try_exact(job, NEAR_WORK)) || try_coarse(job);
}

uint64_t nf_planner_run(Planner *planner, const CrowdStep *step, const QueuePlace *places, uint32_t count,
                        uint64_t allowance) {
    uint64_t work = 0;
    planner->out_of_memory = false;
    for (uint32_t i = 0; i < count && work < allowance && !planner->out_of_memory; i++) {
        uint32_t slot = places[i].slot;
        Job job = {planner, step, &step->crowd->walkers.items[slot], .allowance = allowance - work};
        job.is_alone = places[i].leads_party && (i + 1 == count || places[i + 1].leads_party);
        if (places[i].leads_party) planner->has_party_search = false;
        planner->out_of_memory =
            !nf_request_draft(step, &planner->query.connectivity, slot, &job.answer.draft, &job.answer.work);
        job.filter = nf_request_filter(step, &job.answer.draft.request);
        if (!planner->out_of_memory && job.answer.draft.request.active && !find_path(&job))
            job.answer.kind = ANSWER_TOO_HARD;
        planner->out_of_memory |= !ARRAY_PUSH(planner->memory, &planner->answers, job.answer);
        work += job.answer.work;
    }
    return work;
}

bool nf_planner_deliver(const Planner *planner, const CrowdStep *step, const Answer *answer) {
    const PathRequest *request = &answer->draft.request;
    Walker *walker = &step->crowd->walkers.items[request->slot];
    NF_ASSERT(answer->kind != ANSWER_TOO_HARD);
    if (!ARRAY_MAKE_ROOM(step->context.memory, &step->crowd->routes.points,
                         points_lacking(&step->crowd->routes, answer->points.count)))
        return false;
    if (!request->is_detour && step->crowd->request.slot == request->slot) step->crowd->request.active = false;
    nf_request_accept(step, &answer->draft);
    if (answer->kind == ANSWER_NO_PATH) return true;
    bool was_rough = request->is_detour && (walker->planning.doubt != DOUBT_NONE || walker->planning.sketch_left > 0);
    if (answer->kind != ANSWER_BEST) raise_doubt(walker, was_rough ? DOUBT_ROUGH : DOUBT_FRESH);
    Path path = {&planner->points.items[answer->points.first], &planner->legs.items[answer->points.first],
                 answer->points.count, answer->sketched};
    return answer->kind == ANSWER_ENDING ? nf_request_take_ending(step, request, answer->from, path)
                                         : nf_request_take_path(step, request, path);
}

void nf_planner_free(Planner *planner) {
    nf_path_query_free(&planner->query);
    nf_coarse_free(&planner->coarse);
    ARRAY_FREE(planner->memory, &planner->answers);
    ARRAY_FREE(planner->memory, &planner->points);
    ARRAY_FREE(planner->memory, &planner->legs);
}
