#include "scene/route.h"

#include "navfolk/patrol.h"
#include "scene/ground.h"
#include "scene/traits.h"

#define LEAST_EXTENT 0.001 // metres or seconds; to the core, 0 means that the leg is a point

static nfk_status read_extent(const Scene *scene, Field map, nfk_leg *leg) {
    Field distance = nf_field_get(map, "distance"), duration = nf_field_get(map, "duration");
    TRY(nf_scene_read_length(scene, distance, LEAST_EXTENT, 2 * NFK_MAX_COORDINATE, &leg->distance));
    TRY(nf_field_number(duration, LEAST_EXTENT, MAX_SECONDS, &leg->duration));
    int given = (distance.node != NULL) + (duration.node != NULL);
    if (nf_field_get(map, "direction").node) {
        return given == 1 ? NFK_OK : FAIL_FIELD(map, "a direction needs either a \"distance\" or a \"duration\"");
    }
    return given == 0 ? NFK_OK : FAIL_FIELD(map, "a leg with \"to\" takes no distance or duration");
}

static nfk_status read_leg(Scene *scene, Field field, const nfk_agent_def *def, nfk_leg *leg) {
    static const char *const keys[] = {"to", "direction", "distance", "duration", "wait", NULL};
    if (!nf_field_is(field, NODE_MAP)) return nf_scene_read_place(scene, field, def, &leg->point);
    TRY(nf_field_record(field, keys, NULL));
    Field to = nf_field_get(field, "to"), direction = nf_field_get(field, "direction");
    if (!to.node == !direction.node) return FAIL_FIELD(field, "a leg needs either \"to\" or \"direction\"");
    TRY(read_extent(scene, field, leg));
    TRY(nf_field_number(nf_field_get(field, "wait"), 0, MAX_SECONDS, &leg->wait));
    if (to.node) return nf_scene_read_place(scene, to, def, &leg->point);
    return nf_scene_read_direction(scene, direction, &leg->point);
}

static nfk_status set_route(Scene *scene, Field agent, const nfk_agent_def *def, nfk_agent handle, nfk_leg *legs) {
    static const char *const modes[] = {
        [NFK_ROUTE_LOOP] = "loop", [NFK_ROUTE_BACK_AND_FORTH] = "back_and_forth", [NFK_ROUTE_ONCE] = "once", NULL};
    Field list = nf_field_get(agent, "route");
    nfk_route_def route = nfk_route_defaults();
    route.legs = legs;
    route.leg_count = nf_field_count(list);
    TRY(nf_field_choice(nf_field_get(agent, "route_mode"), modes, &route.mode));
    for (uint32_t i = 0; i < route.leg_count; i++) TRY(read_leg(scene, nf_field_item(list, i, "a leg"), def, &legs[i]));
    return nf_scene_blame(scene, list, nfk_agent_set_route(scene->world, handle, &route));
}

static nfk_status check_no_route_is_needed(Field agent, const nfk_agent_def *def) {
    Field mode = nf_field_get(agent, "route_mode");
    if (mode.node) return FAIL_FIELD(mode, "route_mode needs a \"route\"");
    if (!def->brain || strcmp(def->brain, "route") != 0) return NFK_OK;
    return FAIL_FIELD(nf_field_get(agent, "brain"), "an agent with the brain \"route\" needs a \"route\" to walk");
}

nfk_status nf_scene_read_route(Scene *scene, Field agent, const nfk_agent_def *def, nfk_agent handle) {
    Field list = nf_field_get(agent, "route");
    if (!list.node) return check_no_route_is_needed(agent, def);
    if (!def->brain) return FAIL_FIELD(list, "a route needs a brain to walk it; add \"brain: route\"");
    TRY(nf_field_list(list));
    if (nf_field_count(list) == 0) return FAIL_FIELD(list, "a route needs at least one leg");
    nfk_leg *legs = calloc(nf_field_count(list), sizeof *legs);
    if (!legs) return FAIL_NO_MEMORY(scene->source);
    nfk_status status = set_route(scene, agent, def, handle, legs);
    free(legs);
    return status;
}
