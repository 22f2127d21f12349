#include "crowd/walker.h"

#include "nav/query/locate.h"
#include "nav/query/walk.h"

#define TRACKING_REACH 4 // metres within which a body that has left the mesh is found again

void nf_walker_set_move_settings(Walker *walker, SharedMoveSettings *shared_move_settings, MoveSettings move_settings,
                                 double step_seconds) {
    NF_ASSERT(step_seconds > 0 && within(move_settings.priority, -MAX_PRIORITY, MAX_PRIORITY));
    move_settings.turn_limit = narrow(nf_direction(min_of(move_settings.turn_rate * step_seconds, PI)));
    SHARED_REPLACE(shared_move_settings, &walker->move_settings, &move_settings);
    walker->speed = (float)move_settings.speed;
    walker->priority = (int16_t)move_settings.priority;
    walker->mover = (uint8_t)move_settings.mover;
}

// Walking the mesh to the new position keeps the agent on its storey and on its side of a wall. The mesh is searched
// afresh only when the body is clearly somewhere else, as after being thrown or dropped.
void nf_walker_track(Walker *walker, const Mesh *mesh, Vec3 position) {
    NF_ASSERT(walker->link_state != LINK_STATE_CROSSING && has_polygon(mesh, walker->location.polygon));
    Point to = point_of(ground_of(position));
    NavLocation location = walker->location;
    if (!nf_walk(mesh, &location, to)) location = nf_slide(mesh, location, to);
    double away = distance3(position, position_of(mesh, location));
    double slack = max_of(mesh->radius, 0.1);
    NavLocation found;
    if (away > slack && nf_locate(mesh, position, min_of(away - slack, TRACKING_REACH), &found)) {
        bool has_order = walker->route.ahead != NONE || walker->activity == NFK_ACTIVITY_NO_PATH;
        if (has_order && island_of(mesh, found) != island_of(mesh, location)) walker->planning.need = NEED_PATH;
        location = found;
        walker->lost_sight = true;
    }
    walker->location = location;
}
