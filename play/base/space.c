#include "base/space.h"

Place place_at(vec3s at) {
    return (Place){V3(1, 0, 0), V3(0, 1, 0), V3(0, 0, 1), at};
}

Place place_facing(vec3s at, vec3s facing) {
    vec3s forward = heading_to(V3(0, 0, 0), facing);
    return (Place){forward, V3(0, 1, 0), right_hand(forward), at};
}

vec3s place_point(Place place, vec3s point) {
    return stepped(stepped(stepped(place.at, place.forward, point.x), place.up, point.y), place.right, point.z);
}

Place place_moved(Place place, vec3s offset) {
    place.at = place_point(place, offset);
    return place;
}

// Turns two axes in their plane, the first towards the second.
static void turn(vec3s *first, vec3s *second, float angle) {
    float cosine = cosf(angle), sine = sinf(angle);
    vec3s was = *first;
    *first = stepped(glms_vec3_scale(was, cosine), *second, sine);
    *second = stepped(glms_vec3_scale(*second, cosine), was, -sine);
}

Place place_yawed(Place place, float angle) {
    turn(&place.right, &place.forward, angle);
    return place;
}

Place place_pitched(Place place, float angle) {
    turn(&place.forward, &place.up, angle);
    return place;
}

Place place_rolled(Place place, float angle) {
    turn(&place.up, &place.right, angle);
    return place;
}

Place place_stretched(Place place, vec3s factors) {
    return (Place){glms_vec3_scale(place.forward, factors.x), glms_vec3_scale(place.up, factors.y),
                   glms_vec3_scale(place.right, factors.z), place.at};
}

Place place_scaled(Place place, float factor) {
    return place_stretched(place, V3(factor, factor, factor));
}

vec3s heading_to(vec3s from, vec3s to) {
    float x = to.x - from.x, z = to.z - from.z, length = sqrtf(x * x + z * z);
    return length > 1e-6f ? V3(x / length, 0, z / length) : V3(1, 0, 0);
}

// The finaliser of MurmurHash3.
float scatter(uint32_t seed) {
    seed += 0x9e3779b9U;
    seed = (seed ^ seed >> 16) * 0x85ebca6bU;
    seed = (seed ^ seed >> 13) * 0xc2b2ae35U;
    return (float)((seed ^ seed >> 16) >> 8) / (1 << 24);
}

void bounds_add(Bounds *bounds, vec3s point) {
    bounds->low = glms_vec3_minv(bounds->low, point);
    bounds->high = glms_vec3_maxv(bounds->high, point);
}
