// The section `zones`.
#include "navfolk/combat.h"
#include "scene/ground.h"
#include "scene/map.h"
#include "scene/places.h"
#include "scene/traits.h"

static nfk_status read_name(Field zones, uint32_t index, const char **name) {
    Field field = nf_field_get(nf_field_item(zones, index, "a zone"), "name");
    TRY(nf_field_require(field));
    TRY(nf_field_name(field, name));
    for (uint32_t i = 0; i < index; i++) {
        Field earlier = nf_field_get(nf_field_item(zones, i, "a zone"), "name");
        if (strcmp(earlier.node->text, *name) != 0) continue;
        return FAIL_FIELD(field, "duplicate name \"%s\"; the first is on line %u", *name, earlier.line);
    }
    return NFK_OK;
}

static nfk_status read_zone(Scene *scene, Field zones, uint32_t index) {
    static const char *const keys[] = {"name", "at", "radius", "team", "capture_seconds", NULL};
    Field zone = nf_field_item(zones, index, "a zone");
    TRY(nf_field_record(zone, keys, NULL));
    nfk_zone_def def = nfk_zone_defaults(scene->world);
    TRY(read_name(zones, index, &def.name));
    Field at = nf_field_get(zone, "at");
    TRY(nf_scene_is_object(scene, at) ? nf_scene_read_object_place(scene, at, &def.position, &def.radius)
                                      : nf_scene_read_landmark(scene, at, &def.position));
    TRY(nf_scene_read_length(scene, nf_field_get(zone, "radius"), 0.01, 1000, &def.radius));
    TRY(nf_scene_read_team(nf_field_get(zone, "team"), &def.team));
    TRY(nf_field_number(nf_field_get(zone, "capture_seconds"), 0, MAX_SECONDS, &def.capture_seconds));
    TRY(nf_scene_note_place(scene, (Place){PLACE_ZONE, zone.line, def.name, def.position, def.radius, 0}));
    return nf_scene_blame(scene, zone, nfk_zone_add(scene->world, &def));
}

nfk_status nf_scene_read_zones(Scene *scene, Field zones) {
    TRY(nf_field_list(zones));
    for (uint32_t i = 0; i < nf_field_count(zones); i++) TRY(read_zone(scene, zones, i));
    return NFK_OK;
}
