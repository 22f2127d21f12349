// Finds where each slot of a formation stands at the goal. The formation moves off any wall that the goal is near.
// Slots that are still in or behind a wall get the free ground that is the shortest walk from its middle.
#include "crowd/groups/plan.h"

#define SAMPLED_SLOTS 128
#define MAX_SHIFTS 8
#define SHIFT_COST 0.5     // metres of overlap with walls that it is worth to stay a metre nearer the goal
#define WALL_MARGIN 0.05   // metres
#define APART 0.98         // of their pitch, that two places must be
#define PACKED 2.1         // radii between places, where the spacing would leave members without any
#define NO_PLACE INT32_MIN // as a place's height

typedef struct {
    Plan *plan;
    Slot *slots;
    Ground ground;
    NavLocation middle; // of the formation, on the guide's mesh
    double radius;      // of the formation
    double cell;        // of the table of taken places, in metres
} Placing;

static uint32_t *bucket_at(const Placing *placing, Vec3 at, int32_t across, int32_t down) {
    const Indices *buckets = &placing->plan->scratch->buckets;
    uint64_t column = (uint64_t)((int64_t)floor(at.x / placing->cell) + across);
    uint64_t row = (uint64_t)((int64_t)floor(at.z / placing->cell) + down);
    return &buckets->items[scramble(column * UINT32_MAX + row) % buckets->count];
}

static bool is_free(const Placing *placing, Vec3 at, double pitch, double height) {
    const TakenPlace *taken = placing->plan->scratch->taken.items;
    for (int32_t cell = 0; cell < 9; cell++) {
        for (uint32_t i = *bucket_at(placing, at, cell % 3 - 1, cell / 3 - 1); i != NONE; i = taken[i].next) {
            if (distance(ground_of(at), ground_of(taken[i].at)) < APART * (pitch + taken[i].pitch) / 2 &&
                fabs(at.y - taken[i].at.y) < height)
                return false;
        }
    }
    return true;
}

static void take(const Placing *placing, Slot *slot, Vec3 at, double pitch) {
    GroupScratch *scratch = placing->plan->scratch;
    uint32_t *bucket = bucket_at(placing, at, 0, 0);
    NF_ASSERT(scratch->taken.count < scratch->taken.capacity);
    scratch->taken.items[scratch->taken.count] = (TakenPlace){at, pitch, *bucket};
    *bucket = scratch->taken.count++;
    slot->place = point3_of(at);
}

static Vec2 ideal_place(const Placing *placing, const Slot *slot) {
    return add(metres_of(placing->middle.at), rotate(widen(slot->offset), placing->plan->facing));
}

// How a formation reaches into walls, in metres.
typedef struct {
    double total;     // over its slots
    Vec2 most, least; // of any one slot, along each of the formation's axes
} Overlap;

// A large formation is judged by a sample of its slots, which includes the last.
static Overlap overlap_at(const Placing *placing, NavLocation middle) {
    Plan *plan = placing->plan;
    uint32_t count = plan->scratch->recruits.count;
    uint32_t stride = (count / SAMPLED_SLOTS + 1) | 1;
    Overlap overlap = {0};
    for (uint32_t i = (count - 1) % stride; i < count; i += stride, plan->work++) {
        NavLocation stop = middle;
        Vec2 place = add(metres_of(middle.at), rotate(widen(placing->slots[i].offset), plan->facing));
        if (nf_walk_past_pillars(placing->ground, &stop, place)) continue;
        Vec2 beyond = sub(place, metres_of(stop.at));
        beyond = (Vec2){dot(beyond, plan->facing), cross(plan->facing, beyond)};
        overlap.total += stride * length(beyond);
        overlap.most = (Vec2){max_of(overlap.most.x, beyond.x), max_of(overlap.most.z, beyond.z)};
        overlap.least = (Vec2){min_of(overlap.least.x, beyond.x), min_of(overlap.least.z, beyond.z)};
    }
    return overlap;
}

// Moves the formation against its overlap, in ever shorter steps, while that gains more than the distance from the goal
// costs. The goal stays within the formation's radius.
static void move_off_walls(Placing *placing) {
    Vec2 goal = metres_of(placing->middle.at);
    Overlap overlap = overlap_at(placing, placing->middle);
    double cost = overlap.total;
    double share = 1;
    for (int i = 0; i < MAX_SHIFTS && overlap.total > 0; i++) {
        Vec2 shift = rotate(scale(add(overlap.most, overlap.least), -share), placing->plan->facing);
        Vec2 away =
            add(sub(metres_of(placing->middle.at), goal), add(shift, scale(unit_or(shift, shift), WALL_MARGIN)));
        NavLocation middle = placing->middle;
        nf_walk_past_pillars(placing->ground, &middle, add(goal, shorten_to(away, placing->radius)));
        Overlap tried = overlap_at(placing, middle);
        double tried_cost = tried.total + SHIFT_COST * distance(goal, metres_of(middle.at));
        if (tried_cost >= cost) {
            share /= 2;
            continue;
        }
        placing->middle = middle;
        overlap = tried;
        cost = tried_cost;
    }
}

// A band stands on the ground of its largest member that can get to the formation's middle, or else of the one that
// gets nearest.
static bool find_ground(const Placing *placing, const Band *band, Site *site) {
    Plan *plan = placing->plan;
    Recruit *recruits = plan->scratch->recruits.items;
    Vec3 middle = position_of(placing->ground.mesh, placing->middle);
    double least = HUGE_VAL;
    for (uint32_t i = band->range.first; i < range_end(band->range); i++) recruits[i].is_cut_off = false;
    for (uint32_t i = range_end(band->range); i-- > band->range.first;) {
        if (recruits[i].is_cut_off || !recruits[i].view.mesh) continue;
        QueryFilter filter = nf_member_filter(plan->step, recruits[i].view.agent);
        NavLocation nearest;
        if (!nf_connectivity_nearest(&plan->scratch->query.connectivity, &filter, recruits[i].view.location, middle,
                                     &nearest, &plan->work))
            return false;
        double away = distance3(position_of(filter.mesh, nearest), middle);
        if (away < least) {
            least = away;
            site->ground.mesh = filter.mesh;
            site->origin = nearest;
        }
        if (away <= goal_reach(filter.mesh)) break;
        plan->is_split = true;
        nf_plan_cut_off(plan, &recruits[i]);
    }
    return true;
}

static bool find_site(const Placing *placing, const Band *band, Site *site) {
    const Slot *slots = &placing->slots[band->range.first];
    *site = (Site){placing->ground, placing->middle, ideal_place(placing, slots), .pitch = band->pitch};
    for (uint32_t i = 0; i < band->range.count; i++)
        site->middle = add(site->middle, scale(ideal_place(placing, &slots[i]), 1.0 / band->range.count));
    return find_ground(placing, band, site);
}

static void keep_clear_slots(const Placing *placing, const Band *band, const Site *site) {
    for (uint32_t i = band->range.first; i < range_end(band->range); i++) {
        Slot *slot = &placing->slots[i];
        NavLocation location = site->origin;
        if (nf_walk_past_pillars(site->ground, &location, ideal_place(placing, slot)))
            take(placing, slot, position_of(site->ground.mesh, location), site->pitch);
    }
}

static uint32_t next_without_place(const Placing *placing, const Band *band, uint32_t slot) {
    while (slot < range_end(band->range) && placing->slots[slot].place.y != NO_PLACE) slot++;
    return slot;
}

// Floods ever farther, until each of a band's slots has a place or there is no more ground.
static bool place_the_rest(const Placing *placing, const Band *band, const Site *site) {
    GroupScratch *scratch = placing->plan->scratch;
    uint32_t slot = next_without_place(placing, band, band->range.first);
    double reach = 2 * site->pitch + min_of(placing->radius, 2 * site->pitch * sqrt(scratch->recruits.count));
    for (bool is_whole = false; slot < range_end(band->range) && !is_whole;) {
        if (!nf_list_candidates(placing->plan, site, reach, &is_whole)) return false;
        for (uint32_t i = 0; i < scratch->candidates.count && slot < range_end(band->range); i++) {
            Vec3 at = metres_of3(scratch->candidates.items[i].at);
            if (!is_free(placing, at, site->pitch, max_of(site->ground.mesh->height, site->pitch))) continue;
            take(placing, &placing->slots[slot], at, site->pitch);
            slot = next_without_place(placing, band, slot);
        }
        reach *= 2;
    }
    return true;
}

// The largest go first, since they have the least choice. A packed formation keeps no slot where it was.
static bool place_bands(const Placing *placing, const Site *sites, bool is_packed) {
    const Plan *plan = placing->plan;
    GroupScratch *scratch = plan->scratch;
    scratch->taken.count = 0;
    for (uint32_t i = 0; i < scratch->buckets.count; i++) scratch->buckets.items[i] = NONE;
    for (uint32_t i = 0; i < scratch->recruits.count; i++) placing->slots[i].place.y = NO_PLACE;
    for (uint32_t i = 0; i < plan->band_count && !is_packed; i++) keep_clear_slots(placing, &plan->bands[i], &sites[i]);
    for (uint32_t i = plan->band_count; i-- > 0;) {
        Site site = sites[i];
        if (is_packed) site.pitch = min_of(site.pitch, max_of(PACKED * plan->bands[i].radius, LEAST_PITCH));
        if (!place_the_rest(placing, &plan->bands[i], &site)) return false;
    }
    return true;
}

// Members for whom there is no ground at all get as near as the others let them.
static void send_the_rest_to_origin(const Placing *placing, const Band *band, const Site *site) {
    for (uint32_t i = band->range.first; i < range_end(band->range); i++) {
        Slot *slot = &placing->slots[i];
        if (slot->place.y == NO_PLACE) slot->place = point3_of(position_of(site->ground.mesh, site->origin));
    }
}

bool nf_plan_places(Plan *plan, Shape shape, Slot *slots) {
    GroupScratch *scratch = plan->scratch;
    uint32_t count = scratch->recruits.count;
    uint32_t band_count = plan->band_count;
    Placing placing = {plan,
                       slots,
                       nf_ground_for(plan->filter.mesh, extent_of(shape.across)),
                       plan->path.locations[plan->path.count - 1],
                       radius_of(shape),
                       plan->bands[band_count - 1].pitch};
    Site sites[MAX_BANDS];
    move_off_walls(&placing);
    for (uint32_t i = 0; i < band_count; i++) {
        if (!find_site(&placing, &plan->bands[i], &sites[i])) return false;
    }
    if (!ARRAY_RESERVE(plan->memory, &scratch->taken, count) ||
        !ARRAY_RESIZE(plan->memory, &scratch->buckets, 2 * (uint64_t)count) || !place_bands(&placing, sites, false) ||
        (scratch->taken.count < count && !place_bands(&placing, sites, true)))
        return false;
    for (uint32_t i = 0; i < band_count; i++) send_the_rest_to_origin(&placing, &plan->bands[i], &sites[i]);
    return true;
}
