// Marks that are made from an outline. The level's obstacles seldom move, so their marks are kept until the level or
// the roads change. A car that is off the lanes marks the footways under it anew in each step.
#include "traffic/obstacles/obstacles.h"

typedef struct {
    TrafficContext *context;
    Outline outline;
    Vec3 position; // of the middle of its base
    double height;
    uint32_t car; // its handle, or 0 for an obstacle of the level
    ObstacleKind kind;
    uint32_t first; // of its marks
    bool out_of_memory;
} Fixture;

Outline nf_obstacle_outline(const Obstacle *obstacle) {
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

// The part of a lane that an outline covers.
typedef struct {
    LaneStretch stretch;
    double left, right; // metres to the right of the lane's middle
    double aside;       // metres from the lane's middle to the outline
} Cover;

// Adds the part of the outline that is over one segment of a lane.
static void cover_segment(const Fixture *fixture, const Vertex *start, double half_width, Cover *cover) {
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
        double rise = fixture->position.y - mix3(start->at, start[1].at, share).y;
        if (rise > HEADROOM || rise + fixture->height < -KERB_DEPTH) continue;
        cover->stretch = (LaneStretch){min_of(cover->stretch.begin, along), max_of(cover->stretch.end, along)};
        left = min_of(left, part.corners[i].z);
        right = max_of(right, part.corners[i].z);
    }
    if (left > right) return;
    cover->left = min_of(cover->left, left);
    cover->right = max_of(cover->right, right);
    cover->aside = min_of(cover->aside, max_of(left, -right));
}

static void mark_lane(void *argument, uint32_t index) {
    Fixture *fixture = argument;
    TrafficScratch *scratch = fixture->context->scratch;
    const Lane *lane = lane_of(fixture->context, index);
    if (lane->users == NFK_USER_TRAIN || (fixture->car && !is_footway(lane))) return;
    for (uint32_t i = fixture->first; i < scratch->outlines.count; i++) {
        if (scratch->outlines.items[i].lane == index) return;
    }
    const Vertex *vertices = &fixture->context->network->vertices.items[lane->shape.first];
    Cover cover = {{INFINITY, -INFINITY}, INFINITY, -INFINITY, INFINITY};
    // A road's lane reaches over its lines, to where a car on the next lane would be stopped.
    double reach = min_of(lane->width / 2 + (lane->kind == LANE_ROAD ? WIDEST_CAR - LANE_WIDTH / 2 : 0), WIDEST_CAR);
    for (uint32_t i = 0; i + 1 < lane->shape.count; i++) cover_segment(fixture, &vertices[i], reach, &cover);
    if (cover.aside == INFINITY) return;
    LaneObstacle mark = {.along = cover.stretch.begin,
                         .aside = cover.aside,
                         .depth = cover.stretch.end - cover.stretch.begin,
                         .left = (float)cover.left,
                         .right = (float)cover.right,
                         .lane = index,
                         .who = fixture->car,
                         .kind = (uint8_t)fixture->kind};
    fixture->out_of_memory |= !ARRAY_PUSH(fixture->context->step.memory, &scratch->outlines, mark);
}

// Returns false without memory.
static bool mark_lanes(Fixture *fixture) {
    double radius = 0;
    for (uint32_t i = 0; i < fixture->outline.count; i++)
        radius = max_of(radius, distance(fixture->outline.corners[i], ground_of(fixture->position)));
    fixture->first = fixture->context->scratch->outlines.count;
    nf_cells_visit(fixture->context->network, fixture->position, radius + WIDEST_CAR, mark_lane, fixture);
    return !fixture->out_of_memory;
}

static bool mark_fixtures(TrafficContext *context) {
    TrafficScratch *scratch = context->scratch;
    forget_fixtures(scratch);
    scratch->outlines.count = 0;
    for (uint32_t i = 0; i < context->obstacles->count; i++) {
        const Obstacle *obstacle = &context->obstacles->items[i];
        if (!stops_traffic(obstacle)) continue;
        Fixture fixture = {context, nf_obstacle_outline(obstacle), obstacle->position, obstacle->height,
                           .kind = OBSTACLE_FIXED};
        if (!mark_lanes(&fixture)) return false;
    }
    scratch->fixture_count = scratch->outlines.count;
    scratch->fixtures_revision = context->obstacle_revision + 1;
    scratch->fixtures_obstacles = context->obstacles->count;
    return true;
}

static bool mark_footways_under(TrafficContext *context, const Vehicle *car) {
    const FreePose *pose = free_pose_of(context, car);
    Outline box = box_outline(ground_of(pose->position), pose->facing, (Vec2){car->length / 2, car->width / 2});
    return mark_lanes(
        &(Fixture){context, box, pose->position, hull_height(car), id_of(car), .kind = kind_of_free_car(car)});
}

bool nf_outlines_update(TrafficContext *context) {
    TrafficScratch *scratch = context->scratch;
    bool are_fixtures_fresh = scratch->fixtures_revision == context->obstacle_revision + 1 &&
                              scratch->fixtures_obstacles == context->obstacles->count;
    if (!are_fixtures_fresh && !mark_fixtures(context)) return false;
    scratch->outlines.count = scratch->fixture_count;
    const Indices *present = &context->traffic->present; // whose order a save keeps
    for (uint32_t i = 0; context->traffic->free_poses.count > 0 && i < present->count; i++) {
        const Vehicle *car = vehicle_at(context, present->items[i]);
        if (is_free_car(car) && !mark_footways_under(context, car)) return false;
    }
    return true;
}
