// The marks of the level's obstacles. Those seldom move, so their marks are kept until the level or the roads change.
#include "traffic/obstacles/obstacles.h"

#define MAX_CORNERS (NFK_MAX_OBSTACLE_POINTS + 4)
#define KERB_DEPTH 0.5 // metres below a lane, down to which an obstacle's top counts as being on it

typedef struct {
    Vec2 corners[MAX_CORNERS];
    uint32_t count;
} Outline;

typedef struct {
    TrafficContext *context;
    const Obstacle *obstacle;
    Outline outline;
    uint32_t first; // of this obstacle's marks
    bool out_of_memory;
} Fixture;

// A cylinder gets a polygon that just holds it.
static Outline outline_of(const Obstacle *obstacle) {
    Point corners[NFK_MAX_OBSTACLE_POINTS];
    Outline outline = {.count = nf_obstacle_corners(obstacle, corners)};
    for (uint32_t i = 0; i < outline.count; i++) outline.corners[i] = metres_of(corners[i]);
    if (outline.count) return outline;
    outline.count = NFK_MAX_OBSTACLE_POINTS;
    double angle = 2 * PI / outline.count, radius = obstacle->radius / nf_direction(angle / 2).x;
    for (uint32_t i = 0; i < outline.count; i++)
        outline.corners[i] = add(ground_of(obstacle->position), scale(nf_direction(angle * i), radius));
    return outline;
}

// Keeps the part that lies no further than `limit` along a direction (Sutherland and Hodgman, 1974).
static Outline clip(const Outline *outline, Vec2 direction, double limit) {
    Outline kept = {.count = 0};
    for (uint32_t i = 0; i < outline->count; i++) {
        Vec2 from = outline->corners[i], to = outline->corners[(i + 1) % outline->count];
        double before = dot(from, direction) - limit, after = dot(to, direction) - limit;
        if (before <= 0 && kept.count < MAX_CORNERS) kept.corners[kept.count++] = from;
        if (before * after < 0 && kept.count < MAX_CORNERS)
            kept.corners[kept.count++] = mix(from, to, before / (before - after));
    }
    return kept;
}

// Widens `covered` by the part of the obstacle that is over one segment of a lane, and lowers `aside` to its distance.
static void cover_segment(const Fixture *fixture, const Vertex *start, double half_width, LaneStretch *covered,
                          double *aside) {
    Vec2 ahead = heading(start->at, start[1].at);
    Outline part = fixture->outline;
    for (uint32_t i = 0; i < part.count; i++) {
        Vec2 offset = sub(part.corners[i], ground_of(start->at));
        part.corners[i] = (Vec2){dot(offset, ahead), cross(ahead, offset)};
    }
    double run = ground_distance(start->at, start[1].at), left = INFINITY, right = -INFINITY;
    part = clip(&part, (Vec2){-1, 0}, 0);
    part = clip(&part, (Vec2){1, 0}, run);
    part = clip(&part, (Vec2){0, 1}, half_width);
    part = clip(&part, (Vec2){0, -1}, half_width);
    for (uint32_t i = 0; i < part.count; i++) {
        double share = part.corners[i].x / max_of(run, 1e-9),
               along = start->along + share * (start[1].along - start->along);
        double rise = fixture->obstacle->position.y - mix3(start->at, start[1].at, share).y;
        if (rise > HEADROOM || rise + fixture->obstacle->height < -KERB_DEPTH) continue;
        *covered = (LaneStretch){min_of(covered->begin, along), max_of(covered->end, along)};
        left = min_of(left, part.corners[i].z);
        right = max_of(right, part.corners[i].z);
    }
    if (left <= right) *aside = min_of(*aside, max_of(left, -right));
}

static void mark_lane(void *argument, uint32_t index) {
    Fixture *fixture = argument;
    TrafficScratch *scratch = fixture->context->scratch;
    const Lane *lane = lane_of(fixture->context, index);
    if (is_footway(lane) || lane->users == NFK_USER_TRAIN) return;
    for (uint32_t i = fixture->first; i < scratch->fixtures.count; i++) {
        if (scratch->fixtures.items[i].lane == index) return;
    }
    const Vertex *vertices = &fixture->context->network->vertices.items[lane->shape.first];
    LaneStretch covered = {INFINITY, -INFINITY};
    double aside = INFINITY;
    for (uint32_t i = 0; i + 1 < lane->shape.count; i++)
        cover_segment(fixture, &vertices[i], min_of(lane->width / 2, WIDEST_CAR), &covered, &aside);
    if (aside == INFINITY) return;
    LaneObstacle mark = {covered.begin, aside, covered.end - covered.begin, .lane = index, .kind = OBSTACLE_FIXED};
    fixture->out_of_memory |= !ARRAY_PUSH(fixture->context->step.memory, &scratch->fixtures, mark);
}

// Vehicles have no team, so a door stops them unless it is open to team 0.
bool nf_fixtures_update(TrafficContext *context) {
    TrafficScratch *scratch = context->scratch;
    if (scratch->fixtures_revision == context->obstacle_revision + 1 &&
        scratch->fixtures_obstacles == context->obstacles->count)
        return true;
    forget_fixtures(scratch);
    scratch->fixtures.count = 0;
    for (uint32_t i = 0; i < context->obstacles->count; i++) {
        const Obstacle *obstacle = &context->obstacles->items[i];
        if (!(teams_stopped_by(obstacle) & 1)) continue;
        Fixture fixture = {context, obstacle, outline_of(obstacle), scratch->fixtures.count, false};
        double radius = 0;
        for (uint32_t j = 0; j < fixture.outline.count; j++)
            radius = max_of(radius, distance(fixture.outline.corners[j], ground_of(obstacle->position)));
        nf_cells_visit(context->network, obstacle->position, radius + WIDEST_CAR, mark_lane, &fixture);
        if (fixture.out_of_memory) return false;
    }
    scratch->fixtures_revision = context->obstacle_revision + 1;
    scratch->fixtures_obstacles = context->obstacles->count;
    return true;
}
