// The section `waypoints`.
#include "navfolk/patrol.h"
#include "scene/ground.h"
#include "scene/map.h"
#include "scene/places.h"

nfk_status nf_scene_gather_patrol_groups(Scene *scene) {
    Field waypoints = nf_field_get(scene->root, "waypoints");
    if (!nf_field_is(waypoints, NODE_MAP)) return NFK_OK;
    for (uint32_t i = 0; i < nf_field_count(waypoints); i++) {
        const char *name = nf_field_pair(waypoints, i).name;
        LookupEntry *entry = nf_lookup_enter(&scene->patrol_groups, name);
        if (!entry) return FAIL_NO_MEMORY(scene->source);
        entry->value = name;
    }
    return NFK_OK;
}

static nfk_status note_waypoint(Scene *scene, const char *group, Field field, nfk_vec3 point) {
    return nf_scene_note_place(scene,
                               (Place){.type = PLACE_WAYPOINT, .line = field.line, .name = group, .point = point});
}

static nfk_status set_group(Scene *scene, const char *name, Field group, nfk_vec3 *points) {
    uint32_t count = nf_field_count(group);
    for (uint32_t i = 0; i < count; i++) {
        Field waypoint = nf_field_item(group, i, "a waypoint");
        TRY(nf_scene_read_landmark(scene, waypoint, &points[i]));
        TRY(note_waypoint(scene, name, waypoint, points[i]));
    }
    return nf_scene_blame(scene, group, nfk_waypoints_set(scene->world, name, points, count));
}

static nfk_status set_group_from_object(Scene *scene, const char *name, Field group) {
    List points = {0};
    nfk_status status = nf_scene_read_object_outline(scene, group, &points);
    for (size_t i = 0; i < points.count && status == NFK_OK; i++)
        status = note_waypoint(scene, name, group, ((const nfk_vec3 *)points.items)[i]);
    if (status == NFK_OK) {
        status =
            nf_scene_blame(scene, group, nfk_waypoints_set(scene->world, name, points.items, (uint32_t)points.count));
    }
    free(points.items);
    return status;
}

static nfk_status read_group(Scene *scene, const char *name, Field group) {
    if (nf_scene_is_object(scene, group)) return set_group_from_object(scene, name, group);
    TRY(nf_field_list(group));
    if (nf_field_count(group) == 0) return NFK_OK;
    nfk_vec3 *points = calloc(nf_field_count(group), sizeof *points);
    if (!points) return FAIL_NO_MEMORY(scene->source);
    nfk_status status = set_group(scene, name, group, points);
    free(points);
    return status;
}

static nfk_status read_named_group(void *scene, Field group) {
    return read_group(scene, group.name, group);
}

nfk_status nf_scene_read_waypoints(Scene *scene, Field waypoints) {
    if (nf_field_is(waypoints, NODE_MAP)) return nf_field_each_sorted(waypoints, read_named_group, scene);
    return read_group(scene, NULL, waypoints);
}
