// Shots in flight. Each step traces the whole stretch that a shot flies, so it never tunnels, whatever its speed.
#include "base/tasks.h"
#include "combat/combat.h"

#define SHOTS_A_TASK 128
#define BURST_SETBACK 0.05 // metres before a surface at which a shot bursts, so that the surface does not shield it

// The share of the way at which a ray enters a body's upright cylinder, or 1 if it misses.
static double share_to_body(const Body *body, Vec3 from, Vec3 along) {
    Vec2 start = sub(ground_of(from), ground_of(body->pose.position));
    Vec2 way = ground_of(along);
    double squared = max_of(dot(way, way), 1e-18);
    double middle = -dot(start, way) / squared;
    Vec2 nearest = add(start, scale(way, middle));
    double inside = body->radius * body->radius - dot(nearest, nearest);
    if (inside < 0) return 1;
    double half = sqrt(inside / squared);
    double rise = fabs(along.y) > 1e-12 ? along.y : 1e-12;
    double at_feet = (body->pose.position.y - from.y) / rise;
    double at_top = at_feet + stature_of(body) / rise;
    double enter = max_of(max_of(middle - half, min_of(at_feet, at_top)), 0);
    double leave = min_of(min_of(middle + half, max_of(at_feet, at_top)), 1);
    return enter <= leave ? enter : 1;
}

ShotEnd nf_trace_shot(const CombatStep *step, uint32_t shooter, uint32_t passed, Vec3 from, Vec3 to) {
    const SpatialIndex *spatial = step->context->spatial;
    ShotEnd end = {nf_cast_ray(step->obstructions, RAY_SHOT, from, to).share, NONE};
    Vec3 along = sub3(to, from);
    Point start = point_of(ground_of(from));
    double margin = largest_radius_in(spatial, box_with((Box){start, start}, box_around(ground_of(to), 0).low)) + 0.01;
    Box last = box_around(mix(ground_of(from), ground_of(to), end.share), margin);
    Box box = box_with(box_with(box_around(ground_of(from), margin), last.low), last.high);
    double widest = margin * length(ground_of(along));
    for (SortedRange rows = rows_in(spatial, box); rows.begin < rows.end; rows.begin++) {
        for (SortedRange run = range_in(spatial, rows.begin, box); run.begin < run.end; run.begin++) {
            Point at = sorted_point(spatial, run.begin);
            bool is_near_line = fabs(cross(ground_of(along), sub(metres_of(at), ground_of(from)))) <= widest;
            if (!(is_near_line & (at.z >= box.low.z) & (at.z <= box.high.z))) continue; // one branch, seldom passed
            uint32_t slot = spatial->slots.items[run.begin];
            const Body *body = &step->context->entities->bodies.items[slot];
            double share = slot == shooter || body->dead || body->team == passed ? 1 : share_to_body(body, from, along);
            if (share < end.share) end = (ShotEnd){share, slot};
        }
    }
    return end;
}

static void strike(const CombatStep *step, const Shot *shot, uint32_t slot, double damage) {
    StepContext *context = step->context;
    uint32_t team = team_of(context->entities, slot);
    if (!hurts_class(shot->hurts, context->entities, slot) || (shot->passes_allies && team == shot->team)) return;
    if (!step->combat->rules.friendly_fire && !are_rivals(shot->team, team)) return;
    Blow blow = {handle_of(context->entities, slot), shot->shooter, damage};
    context->out_of_memory |= !ARRAY_PUSH(context->memory, &step->combat->blows, blow);
}

// In metres, to the body's surface.
static double gap_to_body(const Body *body, Vec3 point) {
    double aside = max_of(distance(ground_of(point), ground_of(body->pose.position)) - body->radius, 0);
    double rise = point.y - body->pose.position.y;
    return length((Vec2){aside, rise - clamp(rise, 0, stature_of(body))});
}

// The damage falls evenly from the burst to its rim, and walls shield from it. A direct hit is not hurt again.
static void burst(const CombatStep *step, const Shot *shot) {
    uint32_t shooter = slot_of(step->context->entities, shot->shooter);
    const SpatialIndex *spatial = step->context->spatial;
    Vec3 centre = sub3(shot->to, scale3(shot->direction, BURST_SETBACK));
    SpatialScan scan = scan_bodies(spatial, ground_of(centre), shot->splash);
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        uint32_t slot = spatial->slots.items[sorted];
        const Body *body = &step->context->entities->bodies.items[slot];
        double gap = gap_to_body(body, centre);
        if (slot == shooter || slot == shot->struck || body->dead || gap >= shot->splash) continue;
        if (nf_cast_ray(step->obstructions, RAY_SHOT, centre, chest_of(body)).share == 1 ||
            nf_cast_ray(step->obstructions, RAY_SHOT, centre, head_of(body)).share == 1)
            strike(step, shot, slot, shot->damage * (1 - gap / shot->splash));
    }
}

static void fly(const CombatStep *step, Shot *shot) {
    const StepContext *context = step->context;
    NF_ASSERT(shot->range_left > 0);
    double reach = shot->speed > 0 ? min_of(shot->speed * context->seconds, shot->range_left) : shot->range_left;
    shot->from = shot->to;
    Vec3 along = scale3(shot->direction, reach);
    uint32_t shooter = slot_of(context->entities, shot->shooter);
    ShotEnd end =
        nf_trace_shot(step, shooter, shot->passes_allies ? shot->team : NONE, shot->from, add3(shot->from, along));
    shot->to = add3(shot->from, scale3(along, end.share));
    shot->range_left = end.share < 1 ? 0 : shot->range_left - reach;
    shot->struck = end.slot;
}

void nf_combat_drop_ended_shots(Combat *combat) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < combat->shots.count; i++) {
        if (combat->shots.items[i].range_left > 0) combat->shots.items[kept++] = combat->shots.items[i];
    }
    combat->shots.count = kept;
}

typedef struct {
    const CombatStep *step;
    uint32_t first_new;
} Volley;

// A projectile spends its first step at the muzzle. An instant shot flies at once.
static void fly_share(void *data, uint32_t begin, uint32_t end) {
    const Volley *volley = data;
    Shot *shots = volley->step->combat->shots.items;
    for (uint32_t i = begin; i < end; i++) {
        if (i < volley->first_new || shots[i].speed == 0) fly(volley->step, &shots[i]);
    }
}

void nf_combat_fly_shots(const CombatStep *step, uint32_t first_new) {
    const Combat *combat = step->combat;
    NF_ASSERT(first_new <= combat->shots.count);
    nf_parallel_for(step->context->tasks, combat->shots.count, SHOTS_A_TASK, fly_share, &(Volley){step, first_new});
    for (uint32_t i = 0; i < combat->shots.count; i++) {
        const Shot *shot = &combat->shots.items[i];
        if (shot->range_left > 0) continue;
        if (shot->struck != NONE) strike(step, shot, shot->struck, shot->damage);
        if (shot->splash > 0) burst(step, shot);
    }
}
