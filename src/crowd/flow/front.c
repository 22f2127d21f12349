#include "crowd/flow/front.h"

#include "crowd/plan/route.h"
#include "nav/query/walk.h"

#define LOOSENESS 3.6  // times its squared diameter: the ground that a walking agent takes up
#define ROOM_SHARE 0.8 // of the room beside the corner, that a front may use
#define WIDEST_SINE 0.6

// A formation has lanes of its own, and a passage has no room for a front.
double nf_front_aside(const CrowdStep *step, const Walker *walker, const Outlook *outlook) {
    if (outlook->inside_area == 0 || outlook->keeps_pace || walker->claim.status != CLAIM_NONE) return 0;
    double wanted = LOOSENESS * outlook->inside_area / outlook->range;
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    NavLocation aim;
    if (wanted <= outlook->radius || !nf_locate_route_point(mesh, &walker->route.point, &aim)) return 0;
    Vec2 corner = metres_of(aim.at);
    nf_walk(mesh, &aim, point_of(add(corner, scale(left_of(outlook->forward), -outlook->turn * wanted / ROOM_SHARE))));
    double wide = ROOM_SHARE * distance(corner, metres_of(aim.at));
    if (wide == 0 || is_dearer_than_route(mesh, walker, aim)) return 0;
    return min_of(wide / length((Vec2){wide, distance(corner, outlook->here)}), WIDEST_SINE);
}
