// The second part of a path query: what the shortest path costs, and detours round the dear ground that it crosses.
//
// The weighted search is slow, so it first replaces only the stretches of the path that cross dear ground. If the path
// then costs hardly more than the shortest would on the cheapest ground, no other route is worth looking for. If it
// costs more, the weighted search takes the whole trip.
#include "nav/search/stages.h"

#define TOLERANCE 0.01     // the share by which a path with detours may exceed the least cost of any path
#define HOPELESS 0.2       // a shortest path that exceeds that cost by this share is seldom mended by detours
#define STRETCH_GREED 1.01 // breaks near ties; more makes a search reopen its samples, and its path miss the tolerance
#define GRAZE 16.0         // lattice units of cost, which a leg can gain by rounding where it runs along dear ground
#define MAX_TILES 16       // round a leg; walking a longer leg is quicker than checking all its tiles

// Whether a leg passes a tile that has any of some terrains.
static bool may_cross(const Mesh *mesh, NavLocation from, NavLocation to, uint32_t terrains) {
    const LiveTile *own = tile_of(mesh, from.polygon);
    if (own == tile_of(mesh, to.polygon)) return own->terrains & terrains;
    Box around = box_grown(box_with((Box){from.at, from.at}, to.at), to_metres(GRAZE));
    Box tiles = nf_tiles_under(around, mesh->navmesh->settings.tile_bits);
    if ((tiles.high.x - tiles.low.x + 1) * (tiles.high.z - tiles.low.z + 1) > MAX_TILES) return true;
    for (int32_t row = tiles.low.z; row <= tiles.high.z; row++) {
        for (int32_t column = tiles.low.x; column <= tiles.high.x; column++) {
            const LiveTile *tile = tile_at(mesh, (Point){column, row});
            if (tile && tile->terrains & terrains) return true;
        }
    }
    return false;
}

// Prices a leg by walking it. Returns what it costs beyond its length.
static double price_by_walking(PathQuery *path_query, uint32_t leg, double units) {
    const NavLocation *ends = &path_query->search.path.items[leg];
    NavLocation walker = ends[0];
    WalkCost walked = {.weights = path_query->weighted.weights};
    bool arrives = nf_walk_for_cost(path_query->ground.mesh, &walker, ends[1].at, &walked);
    path_query->work += walked.polygons;
    if (!arrives) return HUGE_VAL; // it strayed to the wrong side of a ledge, so its cost is unknown
    if (walked.cost <= units + GRAZE) return 0;
    path_query->legs.items[leg] = nf_walked_leg(path_query, &walked);
    return walked.cost - units;
}

typedef struct {
    double least;  // what a path would cost if all its ground were the cheapest
    double excess; // what it costs beyond that
} Price;

// Sets the cost of each walk of the result.
static Price price_legs(PathQuery *path_query) {
    const NavLocation *points = path_query->search.path.items;
    uint32_t dear = path_query->dear;
    Box dear_box = dear ? nf_survey_box(path_query->ground.survey, dear) : empty_box();
    double metres_cost = to_metres(path_query->ground.cheapest);
    double least = 0;
    double excess = 0;
    for (uint32_t i = 0; i + 1 < path_query->search.path.count; i++) {
        Leg *leg = &path_query->legs.items[i];
        double units = leg->link.id ? units_of_leg(path_query, *leg) : units_between(points[i].at, points[i + 1].at);
        least += units;
        if (leg->link.id) continue;
        leg->cost = metres_cost * units;
        leg->dearer = (uint16_t)dear;
        if (dear && boxes_touch(dear_box, box_with((Box){points[i].at, points[i].at}, points[i + 1].at)) &&
            may_cross(path_query->ground.mesh, points[i], points[i + 1], dear)) {
            excess += price_by_walking(path_query, i, units);
        }
    }
    return (Price){least, excess};
}

// The path on foot, which a path over links has beaten for length, may cross less dear ground. Makes the cheaper of the
// two the result, and returns its price.
static Price compare_with_kept(PathQuery *path_query, Price linked) {
    swap_with_kept(path_query);
    Price on_foot = price_legs(path_query);
    if (on_foot.least + on_foot.excess < linked.least + linked.excess) return on_foot;
    swap_with_kept(path_query);
    return linked;
}

// What a leg of the kept path costs beyond its length, or 0 if that is only rounding.
static double excess_of_kept(const PathQuery *path_query, uint32_t leg) {
    const NavLocation *ends = &path_query->kept.items[leg];
    Leg kept = path_query->kept_legs.items[leg];
    double excess = kept.link.id ? 0 : units_of_leg(path_query, kept) - units_between(ends[0].at, ends[1].at);
    return excess > GRAZE / 2 ? excess : 0;
}

static double cost_of_kept(const PathQuery *path_query, Stretch stretch) {
    double cost = 0;
    for (uint32_t i = stretch.first; i < stretch.last; i++)
        cost += units_of_leg(path_query, path_query->kept_legs.items[i]);
    return cost;
}

// Whether a point of the kept path may end a stretch. An end of a link may not, since a walk must lie on each side.
static bool may_end_stretch(const PathQuery *path_query, uint32_t point) {
    const Leg *legs = path_query->kept_legs.items;
    return !legs[point].link.id && (point == 0 || !legs[point - 1].link.id);
}

// The next stretch that crosses dear ground, from a point on; it is empty if there is none. A detour can stray no
// farther than the cost that it might save, so a stretch reaches that far on each side.
static Stretch next_stretch(const PathQuery *path_query, uint32_t from) {
    uint32_t end = path_query->kept.count - 1;
    Stretch stretch = {from, from};
    while (stretch.first < end && excess_of_kept(path_query, stretch.first) == 0) stretch.first++;
    double margin = 0;
    double clear = 0;
    for (stretch.last = stretch.first; stretch.last < end; stretch.last++) {
        double excess = excess_of_kept(path_query, stretch.last);
        if (excess == 0 && clear >= margin && may_end_stretch(path_query, stretch.last)) break;
        margin += excess;
        clear = excess > 0 ? 0 : clear + units_of_leg(path_query, path_query->kept_legs.items[stretch.last]);
    }
    if (margin == 0) return stretch;
    while (stretch.first > from && (margin > 0 || !may_end_stretch(path_query, stretch.first)))
        margin -= units_of_leg(path_query, path_query->kept_legs.items[--stretch.first]);
    return stretch;
}

// Lists the shortcuts that a weighted search must aim at, unless there are too many.
static nfk_status find_targets(PathQuery *path_query, NavLocation start, NavLocation goal, WeightedAim *aim) {
    Hops *hops = &path_query->hops;
    const HopGround *ground = &path_query->ground;
    aim->knows_shortcuts = !path_query->has_shortcuts;
    if (aim->knows_shortcuts || !nf_hops_choose(hops, ground, start.at, goal.at, aim->limit, &path_query->work))
        return NFK_OK;
    if (!nf_hops_begin(hops, ground, start, goal) || !ARRAY_RESERVE(hops->memory, &path_query->targets, MAX_HOPS))
        return NFK_NO_MEMORY;
    aim->knows_shortcuts = true;
    aim->targets = path_query->targets.items;
    aim->target_count =
        nf_hops_list_targets(hops, ground->mesh, aim->limit, path_query->targets.items, &path_query->work);
    return NFK_OK;
}

static nfk_status begin_weighted(PathQuery *path_query, const QueryFilter *filter, NavLocation start, NavLocation goal,
                                 WeightedAim aim) {
    LinkSearch *link_search;
    TRY(find_targets(path_query, start, goal, &aim));
    TRY(nf_open_links(path_query, filter, start, goal, &link_search));
    enter_search(path_query, STAGE_DETOUR);
    path_query->is_refining = false;
    nf_weighted_begin(&path_query->weighted, filter->mesh, start, goal, link_search, aim);
    return NFK_OK;
}

static nfk_status begin_stretch(PathQuery *path_query, const QueryFilter *filter, Stretch stretch) {
    const NavLocation *points = path_query->kept.items;
    path_query->stretch = stretch;
    WeightedAim aim = {.limit = min_of(cost_of_kept(path_query, stretch), path_query->max_cost),
                       .greed = path_query->spare_cost < 0 ? 1 : STRETCH_GREED};
    return begin_weighted(path_query, filter, points[stretch.first], points[stretch.last], aim);
}

static bool append_kept(PathQuery *path_query, uint32_t first, uint32_t end) {
    const Memory *memory = path_query->search.memory;
    return ARRAY_APPEND(memory, &path_query->search.path, &path_query->kept.items[first], end - first) &&
           ARRAY_APPEND(memory, &path_query->legs, &path_query->kept_legs.items[first], end - first);
}

static void start_afresh(PathQuery *path_query) {
    swap_with_kept(path_query);
    path_query->search.path.count = path_query->legs.count = 0;
}

// Copies the kept path from a point up to its next stretch, and begins the detour for that. After the last stretch, or
// once the detours cost too much, the path is complete or is searched as a whole.
static nfk_status go_on_from(PathQuery *path_query, const QueryFilter *filter, uint32_t from) {
    Stretch stretch = next_stretch(path_query, from);
    if (path_query->spare_cost >= 0 && stretch.first < stretch.last) {
        TRY(status_of_memory(append_kept(path_query, from, stretch.first)));
        return begin_stretch(path_query, filter, stretch);
    }
    TRY(status_of_memory(append_kept(path_query, from, path_query->kept.count)));
    path_query->stage = STAGE_FOUND;
    if (path_query->spare_cost >= 0) return NFK_OK;
    start_afresh(path_query);
    return begin_stretch(path_query, filter, (Stretch){0, path_query->kept.count - 1});
}

nfk_status nf_detour_begin_whole(PathQuery *path_query, const QueryFilter *filter) {
    path_query->has_shortcuts =
        path_query->ground.map && nf_hops_find_shortcuts(&path_query->hops, &path_query->ground, &path_query->work);
    path_query->search.path.count = path_query->legs.count = path_query->kept.count = 0;
    return begin_weighted(path_query, filter, path_query->start, path_query->goal,
                          (WeightedAim){.limit = path_query->max_cost, .greed = 1});
}

nfk_status nf_price_path(PathQuery *path_query, const QueryFilter *filter) {
    Price price = price_legs(path_query);
    double least = path_query->least_cost = price.least;
    path_query->is_exact = price.excess == 0;
    path_query->stage = STAGE_FOUND;
    if (path_query->is_exact) return NFK_OK;
    if (path_query->kept.count > 0) price = compare_with_kept(path_query, price);
    if (price.excess == HUGE_VAL) return nf_detour_begin_whole(path_query, filter);
    double longer = price.least - least;
    path_query->spare_cost = longer + price.excess > HOPELESS * least ? -1 : TOLERANCE * least - longer;
    start_afresh(path_query);
    return go_on_from(path_query, filter, 0);
}

static double cost_of_refined(const PathQuery *path_query) {
    const Bend *bends = path_query->refinement.bends.items;
    double cost = 0;
    for (const Bend *bend = bends; bend->next != NONE; bend = &bends[bend->next])
        cost += bend->arc == NONE ? bend->walked.cost : units_of_leg(path_query, leg_over(path_query, bend->arc));
    return cost;
}

// The last bend is left to whatever follows, unless `to_the_end`.
static bool append_refined(PathQuery *path_query, bool to_the_end) {
    const Memory *memory = path_query->search.memory;
    const Bend *bends = path_query->refinement.bends.items;
    for (uint32_t i = 0; i != NONE && (to_the_end || bends[i].next != NONE); i = bends[i].next) {
        const Bend *bend = &bends[i];
        Leg leg = bend->arc != NONE ? leg_over(path_query, bend->arc) : nf_walked_leg(path_query, &bend->walked);
        if (!ARRAY_PUSH(memory, &path_query->search.path, bend->location) ||
            !ARRAY_PUSH(memory, &path_query->legs, leg)) {
            return false;
        }
    }
    return true;
}

static nfk_status end_stretch(PathQuery *path_query, const QueryFilter *filter, bool has_detour) {
    Stretch stretch = path_query->stretch;
    double before = cost_of_kept(path_query, stretch);
    double after = has_detour ? min_of(cost_of_refined(path_query), before) : before;
    TRY(status_of_memory(after < before ? append_refined(path_query, false)
                                        : append_kept(path_query, stretch.first, stretch.last)));
    for (uint32_t i = stretch.first; i < stretch.last; i++) before -= excess_of_kept(path_query, i);
    bool was_whole = path_query->spare_cost < 0;
    path_query->spare_cost = was_whole ? 0 : path_query->spare_cost - (after - before);
    return go_on_from(path_query, filter, stretch.last);
}

nfk_status nf_detour_run(PathQuery *path_query, const QueryFilter *filter, uint64_t work_limit) {
    WeightedSearch *search = &path_query->weighted;
    Refinement *refinement = &path_query->refinement;
    uint64_t limit = limit_for_search(path_query, work_limit);
    search->barriers = path_query->barriers;
    search->barrier_count = path_query->barrier_count;
    nfk_status status = nf_weighted_run(search, filter->mesh, limit); // a search that has ended returns the same again
    if (status == NFK_OK && !path_query->is_refining && !nf_refine_begin(refinement, search)) status = NFK_NO_MEMORY;
    path_query->is_refining = status == NFK_OK;
    if (status == NFK_OK && !nf_refine_run(refinement, search, limit)) status = NFK_OUT_OF_BUDGET;
    path_query->work = path_query->old_work + search->work;
    if (status == NFK_OUT_OF_BUDGET || status == NFK_NO_MEMORY) return status;
    if (path_query->kept.count > 0) return end_stretch(path_query, filter, status == NFK_OK);
    path_query->stage = STAGE_FOUND;
    return status == NFK_OK ? status_of_memory(append_refined(path_query, true)) : status;
}
