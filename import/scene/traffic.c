#include "scene/traffic.h"

#include "navfolk/world.h"

nfk_status nf_scene_read_points(const Scene *scene, Field list, List *points) {
    TRY(nf_field_list(list));
    for (uint32_t i = 0; i < nf_field_count(list); i++) {
        nfk_vec3 point = {0};
        TRY(nf_field_point(nf_field_item(list, i, "a point"), &point, NULL));
        point = nfk_world_from_metres(scene->world, point);
        if (!list_append(points, &point, 1, sizeof point)) return FAIL_NO_MEMORY(list.source);
    }
    return NFK_OK;
}

nfk_status nf_scene_read_speed(const Scene *scene, Field field, double *speed) {
    double metres = 0;
    TRY(nf_field_speed(field, &metres));
    if (field.node && metres <= 0) return FAIL_FIELD(field, "speed must be above 0");
    if (field.node) *speed = metres * scene->metre;
    return NFK_OK;
}

nfk_status nf_scene_read_traffic(Scene *scene, Field traffic) {
    static const char *const keys[] = {"ships", "planes", NULL};
    TRY(nf_field_record(traffic, keys, NULL));
    return nf_scene_read_vehicles(scene, traffic);
}
