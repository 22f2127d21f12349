#include "crowd/detail.h"

#include "crowd/follow/progress.h"
#include "crowd/sleep.h"

#define STALL_SECONDS 2         // without progress, after which an agent stays awake
#define NAPPING_FRUSTRATION 0.1 // above which it does likewise, since it must soon push
#define LINK_NOTICE 30          // metres from a link, within which it does too
#define RING_SEGMENTS 48
#define INTEREST_COLOUR 0x9b59d0a0U

static uint8_t nap_until(uint32_t phase) {
    return (uint8_t)(NAPPING | phase << NAP_PHASE_SHIFT);
}

void nf_crowd_wake_nappers(const CrowdStep *step) {
    if (!step->crowd->uses_detail) return;
    uint8_t due = nap_until((uint32_t)(step->context.number % turn_period(&step->context)));
    uint8_t *each = step->crowd->wakefulness.items;
    for (uint32_t slot = 0, count = step->crowd->wakefulness.count; slot < count; slot++)
        each[slot] = (uint8_t)(each[slot] & ~SETTLING) == due ? AWAKE : each[slot];
}

// Returns false if its agent is gone.
static bool find_centre(const Entities *entities, const Interest *interest, Vec3 *centre) {
    uint32_t slot = slot_of(entities, interest->agent);
    *centre = slot == NONE ? interest->position : entities->bodies.items[slot].pose.position;
    return slot != NONE || !interest->agent.id;
}

static void mark_near(const CrowdStep *step, const Interest *interest, bool *is_near) {
    const SpatialIndex *spatial = step->context.spatial;
    Vec3 centre;
    if (!find_centre(step->context.entities, interest, &centre)) return;
    SpatialScan scan = scan_box(spatial, box_around(ground_of(centre), interest->radius));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        Vec2 away = sub(metres_of(sorted_point(spatial, sorted)), ground_of(centre));
        is_near[spatial->slots.items[sorted]] |= dot(away, away) <= interest->radius * interest->radius;
    }
}

// The agents of one row of the spatial index share a turn, so that avoidance finds them side by side.
static void assign(const CrowdStep *step, uint32_t slot, bool is_near, uint32_t period) {
    Body *body = &step->context.entities->bodies.items[slot];
    bool is_low = body->detail == NFK_DETAIL_LOW || (body->detail == NFK_DETAIL_AUTO && !is_near);
    uint32_t row = row_at(point_of(ground_of(body->pose.position)).z);
    body->turn = (is_low && period > 1 ? 1 + row % period : 0) & 15U;
    if (!is_low && step->crowd->wakefulness.items[slot] & NAPPING) wake(step->crowd, slot);
}

// An agent keeps its phase for a whole period, so it has exactly one turn in each.
void nf_crowd_assign_detail(const CrowdStep *step) {
    const Crowd *crowd = step->crowd;
    if (!crowd->uses_detail) return;
    uint32_t count = crowd->walkers.count;
    uint32_t period = turn_period(&step->context);
    bool *is_near = ARENA_TAKE(step->context.arena, bool, count + 1);
    memset(is_near, crowd->interests.count == 0, count);
    for (uint32_t i = 0; i < crowd->interests.count; i++) mark_near(step, &crowd->interests.items[i], is_near);
    for (uint32_t slot = (uint32_t)(step->context.number % period); slot < count; slot += period) {
        if (step->context.entities->bodies.items[slot].exists) assign(step, slot, is_near[slot], period);
    }
    nf_arena_give_back(step->context.arena, is_near);
}

static bool nears_link(const Walker *walker) {
    const RoutePoint *point = &walker->route.point;
    return walker->link_state != LINK_STATE_NONE ||
           (point->link.id && distance_left(walker) - point->left + point->to_link < LINK_NOTICE);
}

static bool needs_every_step(const CrowdStep *step, uint32_t slot) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    if (!is_under_way(walker) || walker->mover != NFK_MOVER_NAVFOLK || walker->event) return true;
    if (walker->planning.need != NEED_NOTHING || is_searched_for(step->crowd, slot)) return true;
    return walker->duty.kind != DUTY_NONE || walker->claim.status != CLAIM_NONE || nears_link(walker) ||
           seconds_stalled(step, walker) >= STALL_SECONDS || walker->avoidance.frustration > NAPPING_FRUSTRATION;
}

void nf_crowd_consider_nap(const CrowdStep *step, uint32_t slot) {
    if (needs_every_step(step, slot)) return;
    Nap *nap = &step->crowd->walkers.items[slot].nap;
    nap->has_begun = true;
    nap->moved_at = (uint8_t)step->context.number;
    step->crowd->wakefulness.items[slot] = SETTLING | nap_until(step->context.entities->bodies.items[slot].turn - 1U);
}

Pose nf_crowd_smooth_pose(const CrowdStep *step, uint32_t slot, double share) {
    const Nap *nap = &step->crowd->walkers.items[slot].nap;
    if (nap->has_begun) share = (share + (uint8_t)(step->context.number - 1 - nap->moved_at)) / (1 + nap->steps);
    return pose_before(&step->context.entities->bodies.items[slot], 1 - min_of(share, 1));
}

void nf_interests_serialise(Archive *archive, Crowd *crowd) {
    BEGIN_LIST(archive, "interests", &crowd->interests, NFK_MAX_INTERESTS);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        Interest *interest = &crowd->interests.items[i];
        nf_named_vec3(archive, "position", &interest->position, LATTICE_REACH);
        nf_named_double(archive, "radius", &interest->radius, 0, NFK_MAX_COORDINATE);
        nf_named_u32(archive, "agent", &interest->agent.id, UINT32_MAX);
        if (is_reading(archive)) crowd->uses_detail = true;
    }
}

void nf_interests_draw(Canvas *canvas, const CrowdStep *step) {
    for (uint32_t i = 0; i < step->crowd->interests.count; i++) {
        const Interest *interest = &step->crowd->interests.items[i];
        Vec3 centre;
        if (!find_centre(step->context.entities, interest, &centre)) continue;
        Vec2 spoke = {interest->radius, 0};
        for (int segment = 0; segment < RING_SEGMENTS; segment++) {
            Vec2 next = rotate(spoke, nf_direction(2 * PI / RING_SEGMENTS));
            nf_draw_line(canvas, moved(centre, spoke), moved(centre, next), INTEREST_COLOUR);
            spoke = next;
        }
    }
}
