// Debug drawing of roads, signals, vehicles and claims.
#include "traffic/rejoin/rejoin.h"

#define ASPHALT 0x6b7280ffU
#define JUNCTION 0x7c8492ffU
#define CLOSED 0xb4483cffU
#define BALLAST 0x9a8468ffU
#define RAIL 0x3b3026ffU
#define PAVEMENT 0xcfcabeffU
#define ZEBRA 0xf4f1e6ffU
#define LANE_LINE 0xffffff90U
#define RUNWAY 0xb9bec6ffU
#define COURSE 0x2f7fe070U
#define CLAIMED 0x22c7d6ffU
#define WAITS_FOR 0xf0762affU
#define SIREN 0xe0182dffU
#define GOAL 0x2fc45affU
#define NOSE 0xffffffffU

static void draw_strip(Canvas *canvas, Vec3 from, Vec3 to, Vec2 first, Vec2 second, uint32_t colour) {
    nf_draw_triangle(canvas, moved(from, first), moved(from, scale(first, -1)), moved(to, second), colour);
    nf_draw_triangle(canvas, moved(from, scale(first, -1)), moved(to, scale(second, -1)), moved(to, second), colour);
}

static uint32_t surface_colour(const TrafficContext *context, uint32_t index) {
    const Lane *lane = lane_of(context, index);
    if (lane_state(context, index)->closed) return CLOSED;
    if (is_footway(lane)) return lane->kind == LANE_CROSSWALK ? ZEBRA : PAVEMENT;
    if (!(lane->users & NFK_USER_ROAD)) return BALLAST;
    return is_connector(lane) ? JUNCTION : ASPHALT;
}

static void draw_surface(Canvas *canvas, const TrafficContext *context, uint32_t index) {
    const Lane *lane = lane_of(context, index);
    const Vertex *vertices = &context->network->vertices.items[lane->shape.first];
    uint32_t colour = surface_colour(context, index), last = lane->shape.count - 1;
    double inward = context->network->left_hand ? 1 : -1;
    Vec2 before = scale(right_of(heading(vertices[0].at, vertices[1].at)), lane->width / 2);
    for (uint32_t i = 1; i <= last; i++) {
        Vec3 from = vertices[i - 1].at, to = vertices[i].at;
        Vec2 onward = add(heading(from, to), i < last ? heading(to, vertices[i + 1].at) : heading(from, to));
        Vec2 after = scale(right_of(unit_or(onward, heading(from, to))), lane->width / 2);
        draw_strip(canvas, from, to, before, after, colour);
        if (colour == BALLAST) nf_draw_line(canvas, from, to, RAIL);
        if (lane->kind == LANE_ROAD && colour != BALLAST)
            nf_draw_line(canvas, moved(from, scale(before, inward)), moved(to, scale(after, inward)), LANE_LINE);
        before = after;
    }
}

// Kinds of lane that come later in the list are drawn on top.
static void draw_roads(Canvas *canvas, const TrafficContext *context) {
    static const uint8_t order[] = {CONNECTOR_CORNER, LANE_PAVEMENT, CONNECTOR_TURN, LANE_ROAD, LANE_CROSSWALK};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        for (uint32_t lane = 0; lane < context->network->lanes.count; lane++) {
            if (lane_of(context, lane)->kind == order[i]) draw_surface(canvas, context, lane);
        }
    }
    for (uint32_t i = 0; i < context->traffic->present.count; i++) {
        const Vehicle *craft = vehicle_at(context, context->traffic->present.items[i]);
        for (uint32_t j = 0; !is_on_network(craft) && j < craft->points.count; j++) {
            Vec3 from = point_at(context, craft, j), to = point_at(context, craft, (j + 1) % craft->points.count);
            Vec2 side = scale(right_of(heading(from, to)), craft->width);
            bool is_runway = craft->type == NFK_VEHICLE_PLANE && max_of(from.y, to.y) <= point_at(context, craft, 0).y;
            if (is_runway) draw_strip(canvas, from, to, side, side, RUNWAY);
            nf_draw_line(canvas, from, to, COURSE);
        }
    }
}

static void draw_signals(Canvas *canvas, const TrafficContext *context) {
    for (uint32_t i = 0; i < context->network->lanes.count; i++) {
        const Lane *lane = lane_of(context, i);
        if (lane->signal == NONE || lane->kind == CONNECTOR_SWERVE) continue;
        char light = light_of(context, lane);
        uint32_t colour = light == 'y' ? 0xf2b705ffU : 0x2fc45affU;
        Vec3 lamp = nf_lane_point(context->network, lane, 0);
        lamp = moved(lamp, scale(right_of(nf_lane_direction(context->network, lane, 0)), lane->side));
        nf_draw_disc(canvas, lamp, 0.6, is_red(light) ? 0xe0182dffU : colour);
    }
}

static void draw_vehicle(Canvas *canvas, const TrafficContext *context, const Vehicle *vehicle) {
    static const uint32_t colours[] = {0x2f7fe0ffU, 0xc9358affU, 0x7a2e1dffU, 0x11907affU, 0x7a45c9ffU};
    bool is_held = vehicle->type == NFK_VEHICLE_CAR && vehicle->steps_stood > 0;
    for (uint32_t part = 0; part <= wagon_count(vehicle); part++) {
        VehiclePose pose = nf_vehicle_pose(context, vehicle, part, 0);
        Vec2 half = scale(pose.facing, pose.length / 2), side = scale(right_of(pose.facing), vehicle->width / 2);
        Vec3 front = moved(pose.position, half);
        draw_strip(canvas, moved(pose.position, scale(half, -1)), front, side, side,
                   is_held ? WAITS_FOR : colours[vehicle->type]);
        if (part == 0) nf_draw_line(canvas, mix3(pose.position, front, 0.5), front, NOSE);
        if (pose.lights & NFK_LIGHT_SIREN) nf_draw_disc(canvas, pose.position, vehicle->width / 3, SIREN);
    }
}

// The place that a car is sent to, and the stretch of the oncoming lane that it holds.
static void draw_orders(Canvas *canvas, const TrafficContext *context, const Vehicle *car) {
    if (car->job >= NFK_JOB_GOAL)
        nf_draw_line(canvas, nf_vehicle_pose(context, car, 0, 0).position, point_at(context, car, 0), GOAL);
    if (car->manoeuvre.oncoming == NONE) return;
    LaneObstacle held = nf_oncoming_mark(context, car);
    const Lane *lane = lane_of(context, held.lane);
    nf_draw_line(canvas, nf_lane_point(context->network, lane, held.along),
                 nf_lane_point(context->network, lane, far_side(&held)), CLAIMED);
}

static void draw_shunt(Canvas *canvas, const TrafficContext *context, const Vehicle *car) {
    const Shunt *shunt = &free_pose_of(context, car)->shunt;
    Pose pose = pose_of_free_car(context, car);
    for (uint32_t i = shunt->count; i-- > 0;) {
        Pose next = nf_pose_after(car, pose, shunt->moves[i], MOVE_LENGTH - (i + 1 == shunt->count ? shunt->gone : 0));
        nf_draw_line(canvas, pose.position, next.position, CLAIMED);
        pose = next;
    }
}

static void draw_claims(Canvas *canvas, const TrafficContext *context, const Vehicle *vehicle) {
    if (vehicle->stage == STAGE_PARKED) draw_shunt(canvas, context, vehicle);
    draw_orders(canvas, context, vehicle);
    for (const Claim *claim = claim_at(context, vehicle->claims); claim; claim = claim_at(context, claim->next)) {
        const Lane *lane = lane_of(context, claim->lane);
        const Vertex *vertices = &context->network->vertices.items[lane->shape.first];
        for (uint32_t i = 1; i < lane->shape.count; i++)
            nf_draw_line(canvas, vertices[i - 1].at, vertices[i].at, CLAIMED);
    }
    const Vehicle *blocker = vehicle->blocker_is_agent ? NULL : vehicle_by_id(context, vehicle->blocker);
    if (!vehicle->steps_stood || !blocker || !is_present(blocker)) return;
    nf_draw_line(canvas, nf_vehicle_pose(context, vehicle, 0, 0).position,
                 nf_vehicle_pose(context, blocker, 0, 0).position, WAITS_FOR);
}

void nf_traffic_draw(Canvas *canvas, nfk_world *world) {
    TrafficContext context = nf_traffic_context(world);
    if (begin_layer(canvas, NFK_DRAW_ROADS)) draw_roads(canvas, &context);
    if (begin_layer(canvas, NFK_DRAW_SIGNALS)) draw_signals(canvas, &context);
    for (uint32_t i = 0; i < context.traffic->present.count; i++) {
        const Vehicle *vehicle = vehicle_at(&context, context.traffic->present.items[i]);
        if (begin_layer(canvas, NFK_DRAW_CLAIMS)) draw_claims(canvas, &context, vehicle);
        if (begin_layer(canvas, NFK_DRAW_VEHICLES)) draw_vehicle(canvas, &context, vehicle);
    }
}
