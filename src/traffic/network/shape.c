// The geometry of one lane.
#include "traffic/network/network.h"

#define BEND_WINDOW 3.0   // metres to each side over which a bend is measured, at the least
#define BEND_WINDOWS 3    // each twice the last
#define SMOOTHING 0.7     // seconds
#define SIDEWAYS_GRIP 4.5 // m/s²
#define BEND_BRAKING 2.5  // m/s²
#define CRAWL 3.0         // metres a second, at which any bend can be taken
#define MIN_TURN 0.5      // radians that count as turning off

const Vertex *nf_lane_segment(const Network *network, const Lane *lane, double along) {
    const Vertex *start = &network->vertices.items[lane->shape.first];
    for (uint32_t size = lane->shape.count - 1; size > 1; size -= size / 2) {
        if (start[size / 2].along <= along) start += size / 2;
    }
    return start;
}

Vec3 nf_lane_point(const Network *network, const Lane *lane, double along) {
    const Vertex *start = nf_lane_segment(network, lane, along);
    double span = start[1].along - start->along;
    return span > 1e-6 ? mix3(start->at, start[1].at, (along - start->along) / span) : start->at;
}

Vec2 nf_lane_direction(const Network *network, const Lane *lane, double along) {
    const Vertex *start = nf_lane_segment(network, lane, along);
    return heading(start->at, start[1].at);
}

Projection nf_lane_project(const Network *network, const Lane *lane, Vec3 point) {
    const Vertex *vertices = &network->vertices.items[lane->shape.first];
    const Vertex *best = vertices;
    double best_share = 0, min = INFINITY;
    for (const Vertex *start = vertices; start + 1 < vertices + lane->shape.count; start++) {
        Vec2 a = ground_of(start->at), b = ground_of(start[1].at);
        double share = nearest_share(ground_of(point), a, b);
        Vec2 away = sub(ground_of(point), mix(a, b, share));
        if (dot(away, away) >= min) continue;
        min = dot(away, away);
        best = start;
        best_share = share;
    }
    Vec3 foot = mix3(best->at, best[1].at, best_share);
    return (Projection){
        .along = best->along + (best[1].along - best->along) * best_share,
        .distance = sqrt(min),
        .aside = cross(heading(best->at, best[1].at), sub(ground_of(point), ground_of(foot))),
        .rise = point.y - foot.y,
    };
}

// A driver smooths a kink over the way that it covers in a moment, so the faster it goes the longer the window is.
static double bend_speed(const Network *network, const Lane *lane, const Vertex *vertex) {
    double speed = CRAWL;
    for (int i = 0; i < BEND_WINDOWS; i++) {
        double window = BEND_WINDOW * (1 << i);
        Vec2 before = heading(nf_lane_point(network, lane, vertex->along - window), vertex->at);
        Vec2 after = heading(vertex->at, nf_lane_point(network, lane, vertex->along + window));
        double gripping = sqrt(SIDEWAYS_GRIP * window / max_of(distance(before, after), 1e-9));
        if (i > 0 && gripping * SMOOTHING < window) break;
        speed = max_of(speed, gripping);
        if (speed >= lane->speed) break;
    }
    return speed;
}

// A turn with a lower limit than both its lanes was given that limit for its bend.
static bool is_limited_for_bend(const Network *network, const Lane *lane) {
    return lane->kind == CONNECTOR_TURN &&
           lane->speed < min_of(lane_at(network, lane->from)->speed, lane_at(network, lane->to)->speed);
}

void nf_lane_measure(Network *network, Lane *lane) {
    NF_ASSERT(lane->shape.count >= 2);
    Vertex *vertices = &network->vertices.items[lane->shape.first];
    uint32_t last = lane->shape.count - 1;
    vertices[0].along = 0;
    for (uint32_t i = 1; i <= last; i++) {
        vertices[i].along = vertices[i - 1].along + distance3(vertices[i - 1].at, vertices[i].at);
    }
    lane->length = vertices[last].along;
}

static bool copy_bends(Network *network, Lane *lane, const Network *old, const Lane *twin) {
    if (twin->speed != lane->speed || is_limited_for_bend(old, twin) != is_limited_for_bend(network, lane))
        return false;
    for (uint32_t i = 0; i < lane->shape.count; i++)
        network->vertices.items[lane->shape.first + i].speed = old->vertices.items[twin->shape.first + i].speed;
    lane->entry_speed = twin->entry_speed;
    lane->has_bends = twin->has_bends;
    lane->side = twin->side;
    return true;
}

void nf_lane_find_bends(Network *network, Lane *lane, const Network *old, uint32_t twin) {
    if (twin != NONE && copy_bends(network, lane, old, lane_at(old, twin))) return;
    Vertex *vertices = &network->vertices.items[lane->shape.first];
    uint32_t last = lane->shape.count - 1;
    vertices[last].speed = lane->speed;
    bool is_limited = is_limited_for_bend(network, lane);
    for (uint32_t i = last; i-- > 0;) {
        double next = vertices[i + 1].speed;
        double braked = sqrt(next * next + 2 * BEND_BRAKING * (vertices[i + 1].along - vertices[i].along));
        vertices[i].speed =
            min_of(min_of(lane->speed, braked), i && !is_limited ? bend_speed(network, lane, &vertices[i]) : braked);
    }
    lane->entry_speed = vertices[0].speed;
    lane->has_bends = false;
    for (uint32_t i = 0; i < last; i++) lane->has_bends |= vertices[i].speed < lane->speed;
    double turned = 0;
    for (uint32_t i = 1; i < last && is_connector(lane); i++) {
        turned +=
            turn_between(heading(vertices[i - 1].at, vertices[i].at), heading(vertices[i].at, vertices[i + 1].at));
    }
    lane->side = (int8_t)((turned > MIN_TURN) - (turned < -MIN_TURN));
}

// A cubic Bézier curve. Its handles lengthen with the angle: from a third of the chord for a straight line, to two
// thirds for a half circle.
void nf_curve(Vec3 from, Vec2 leaving, Vec3 to, Vec2 arriving, Vec3 points[CURVE_POINTS]) {
    double turn = (1 - dot(leaving, arriving)) / 2;
    double handle = ground_distance(from, to) * (1 + turn * turn) / 3;
    Vec3 second = moved(from, scale(leaving, handle)), third = moved(to, scale(arriving, -handle));
    for (int i = 0; i < CURVE_POINTS; i++) {
        double share = (double)i / (CURVE_POINTS - 1);
        Vec3 middle = mix3(second, third, share);
        points[i] =
            mix3(mix3(mix3(from, second, share), middle, share), mix3(middle, mix3(third, to, share), share), share);
    }
}
