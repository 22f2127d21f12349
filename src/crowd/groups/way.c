// Finds a group's one path. It starts in the group's midst, and suits the largest member that can reach the goal: the
// guide.
#include "base/error.h"
#include "crowd/groups/plan.h"
#include "nav/query/locate.h"
#include "nav/query/walk.h"
#include "nav/stream/frontier.h"

#define EXACT_WORK 4000 // polygons that the exact search may take, before the coarse graph is asked instead
#define GATHERING 15    // metres beyond the formation's diameter, within which a member counts as with the group

static Vec3 mean_position(const Plan *plan) {
    Vec3 sum = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->scratch->recruits.count; i++) {
        const Recruit *recruit = &plan->scratch->recruits.items[i];
        if (recruit->is_far) continue;
        sum = add3(sum, recruit->view.position);
        count++;
    }
    NF_ASSERT(count > 0);
    return scale3(sum, 1.0 / count);
}

// Marks the members that are far from the most central one, and returns the middle of the rest.
static Vec3 find_middle(const Plan *plan) {
    Recruit *recruits = plan->scratch->recruits.items;
    uint32_t count = plan->scratch->recruits.count;
    Vec3 mean = mean_position(plan);
    Vec3 central = recruits[0].view.position;
    for (uint32_t i = 1; i < count; i++) {
        if (distance3(recruits[i].view.position, mean) < distance3(central, mean)) central = recruits[i].view.position;
    }
    for (uint32_t i = 0; i < count; i++)
        recruits[i].is_far = distance3(recruits[i].view.position, central) > 2 * radius_of(plan->shape) + GATHERING;
    return mean_position(plan);
}

// Of the members that may reach the goal, one on the widest navmesh, and the nearest such to the middle. Null if none.
static const Recruit *next_guide(const Plan *plan, Vec3 middle) {
    const Recruit *best = NULL;
    for (uint32_t i = 0; i < plan->scratch->recruits.count; i++) {
        const Recruit *recruit = &plan->scratch->recruits.items[i];
        if (recruit->is_cut_off || !recruit->view.mesh) continue;
        int wider = best ? COMPARE(recruit->view.mesh->radius, best->view.mesh->radius) : 1;
        if (wider > 0 ||
            (wider == 0 && distance3(recruit->view.position, middle) < distance3(best->view.position, middle)))
            best = recruit;
    }
    return best;
}

void nf_plan_cut_off(const Plan *plan, const Recruit *model) {
    QueryFilter like = nf_member_filter(plan->step, model->view.agent);
    for (uint32_t i = 0; i < plan->scratch->recruits.count; i++) {
        Recruit *recruit = &plan->scratch->recruits.items[i];
        if (recruit->view.mesh != like.mesh) continue;
        QueryFilter filter = nf_member_filter(plan->step, recruit->view.agent);
        recruit->is_cut_off |=
            filter.team == like.team && filter.profile == like.profile &&
            island_of(like.mesh, recruit->view.location) == island_of(like.mesh, model->view.location);
    }
}

// The middle of a group may lie in a wall, or beyond one. So the path starts where the member nearest to the middle
// would get to by walking towards it.
static NavLocation find_start(const Plan *plan, const Recruit *guide, Vec3 middle) {
    const Mesh *mesh = plan->filter.mesh;
    const Recruit *nearest = guide;
    for (uint32_t i = 0; i < plan->scratch->recruits.count; i++) {
        const Recruit *recruit = &plan->scratch->recruits.items[i];
        if (distance3(recruit->view.position, middle) < distance3(nearest->view.position, middle)) nearest = recruit;
    }
    NavLocation start;
    if (!nf_locate(mesh, nearest->view.position, snap_reach(mesh->radius), &start) ||
        island_of(mesh, start) != island_of(mesh, guide->view.location))
        start = guide->view.location;
    nf_walk(mesh, &start, point_of(ground_of(middle)));
    return start;
}

static nfk_status search(Plan *plan, NavLocation start, NavLocation goal) {
    PathQuery *query = &plan->scratch->query;
    CoarseSearch *coarse = &plan->scratch->coarse;
    nf_path_query_begin(query, &plan->filter, start, goal);
    nfk_status status = nf_path_query_run(query, &plan->filter, EXACT_WORK);
    if (status == NFK_OUT_OF_BUDGET) {
        if (!nf_coarse_begin(coarse, &query->connectivity, &plan->filter, goal)) return NFK_NO_MEMORY;
        status = nf_coarse_path_from(coarse, start, HUGE_VAL, UINT32_MAX);
        plan->work += coarse->work + EXACT_WORK;
        if (status == NFK_OK) plan->path = (Path){coarse->path.items, coarse->legs.items, .count = coarse->path.count};
        if (status != NFK_UNREACHABLE) return status;
        status = nf_path_query_run(query, &plan->filter, UINT32_MAX); // the coarse graph can miss a way
    }
    plan->work += query->work;
    if (status == NFK_OK) plan->path = path_found_by(query);
    return status;
}

static bool locate_goal(const Plan *plan, NavLocation *goal) {
    const Mesh *mesh = plan->filter.mesh;
    return nf_locate(mesh, metres_of3(plan->group->goal), goal_reach(mesh), goal);
}

static nfk_status try_guide(Plan *plan, const Recruit *guide, Vec3 middle) {
    NavLocation goal;
    plan->filter = nf_member_filter(plan->step, guide->view.agent);
    if (!locate_goal(plan, &goal)) return NFK_OFF_MESH;
    TRY(nf_connectivity_reaches(&plan->scratch->query.connectivity, &plan->filter, guide->view.location, goal,
                                &plan->work));
    return search(plan, find_start(plan, guide, middle), goal);
}

// No member can reach the goal. The group goes to wait for tiles, or as near as it can, or nowhere.
static nfk_status fall_short(Plan *plan, const Recruit *guide, Vec3 middle) {
    LinkConnectivity *connectivity = &plan->scratch->query.connectivity;
    NavLocation goal;
    plan->filter = nf_member_filter(plan->step, guide->view.agent);
    NavLocation start = find_start(plan, guide, middle);
    bool is_on_mesh = locate_goal(plan, &goal);
    nfk_status status = nf_way_may_come(connectivity, &plan->filter, start, plan->group->goal.at,
                                        is_on_mesh ? &goal : NULL, &plan->work);
    plan->awaits_tiles = status == NFK_OK;
    bool goes = plan->awaits_tiles || plan->group->settings.or_nearest || plan->group->activity == NFK_ACTIVITY_ARRIVED;
    if (status == NFK_NO_MEMORY || !goes) return status;
    bool is_found = (plan->awaits_tiles ? nf_find_waiting_place : nf_connectivity_nearest)(
        connectivity, &plan->filter, start, metres_of3(plan->group->goal), &goal, &plan->work);
    return is_found ? search(plan, start, goal) : NFK_NO_MEMORY;
}

bool nf_plan_way(Plan *plan) {
    Vec3 middle = find_middle(plan);
    const Recruit *largest = next_guide(plan, middle);
    uint8_t cause = NFK_CAUSE_OFF_MESH;
    for (const Recruit *guide = largest; guide; guide = next_guide(plan, middle)) {
        nfk_status status = try_guide(plan, guide, middle);
        if (status == NFK_OK || status == NFK_NO_MEMORY) return status == NFK_OK;
        if (status == NFK_UNREACHABLE) cause = NFK_CAUSE_UNREACHABLE;
        nf_plan_cut_off(plan, guide);
    }
    plan->shortfall = cause;
    plan->awaits_tiles = !largest; // all are stranded
    return !largest || fall_short(plan, largest, middle) != NFK_NO_MEMORY;
}
