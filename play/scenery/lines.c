// Following a line of points.
#include "scenery/parts.h"

bool walk_on(Walk *walk, float stride, Place *place) {
    for (walk->along += stride; walk->segment + 1 < walk->count; walk->segment++) {
        vec3s from = walk->points[walk->segment], to = walk->points[walk->segment + 1];
        float length = glms_vec3_distance(from, to);
        if (walk->along < length) {
            *place = place_facing(glms_vec3_lerp(from, to, walk->along / length), heading_to(from, to));
            *place = place_pitched(*place, asinf(glm_clamp((to.y - from.y) / length, -1, 1)));
            return true;
        }
        walk->along -= length;
    }
    return false;
}

// To the right at a point, and longer at a bend, so that a ribbon keeps its width.
static vec3s mitre_at(const vec3s *points, uint32_t count, uint32_t i) {
    uint32_t into = i ? i : 1, out_of = i + 1 < count ? i : count - 2;
    vec3s before = heading_to(points[into - 1], points[into]), after = heading_to(points[out_of], points[out_of + 1]);
    return glms_vec3_divs(right_hand(glms_vec3_add(before, after)), fmaxf(1 + glms_vec3_dot(before, after), 0.7f));
}

void add_ribbon(Scenery *scenery, const vec3s *points, uint32_t count, Ribbon ribbon) {
    for (uint32_t i = 1; i < count; i++) {
        vec3s from = raised(points[i - 1], ribbon.lift), to = raised(points[i], ribbon.lift);
        vec3s first = mitre_at(points, count, i - 1), second = mitre_at(points, count, i);
        const vec3s corners[] = {stepped(from, first, ribbon.left), stepped(from, first, ribbon.right),
                                 stepped(to, second, ribbon.right), stepped(to, second, ribbon.left)};
        mesh_face(scenery_mesh(scenery, ribbon.layer, glms_vec3_center(from, to)), corners, 4, ribbon.colour);
    }
}
