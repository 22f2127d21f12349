// The section `spots`.
#include <stdio.h>

#include "navfolk/tactics.h"
#include "scene/ground.h"
#include "scene/places.h"
#include "scene/traits.h"

// `tags` has room for NFK_MAX_NAME bytes, and gets the words with spaces between.
static nfk_status read_tags(Field field, char *tags) {
    TRY(nf_field_require(field));
    bool is_list = nf_field_is(field, NODE_LIST);
    size_t used = 0;
    for (uint32_t i = 0; i < (is_list ? nf_field_count(field) : 1); i++) {
        Field item = is_list ? nf_field_item(field, i, "a tag") : field;
        const char *tag = "";
        TRY(nf_field_name(item, &tag));
        if (strpbrk(tag, " ,"))
            return FAIL_FIELD(item, "a tag is one word; write several as a list, such as [seat, meal]");
        used += (size_t)snprintf(tags + used, NFK_MAX_NAME + 1 - used, "%s%s", i ? " " : "", tag);
        if (used > NFK_MAX_NAME) return FAIL_FIELD(item, "a spot's tags may have at most %d bytes", NFK_MAX_NAME);
    }
    return NFK_OK;
}

static nfk_status add_spot(Scene *scene, Field at, nfk_spot_def def) {
    TRY(nf_scene_read_landmark(scene, at, &def.position));
    TRY(nf_scene_note_place(scene, (Place){PLACE_SPOT, at.line, def.name, def.position, 0, 0}));
    return nf_scene_blame(scene, at, nfk_spot_create(scene->world, &def, NULL));
}

static nfk_status read_spots(Scene *scene, Field entry) {
    static const char *const keys[] = {"name", "tags", "at", "slots", "facing", "teams", "enabled", NULL};
    TRY(nf_field_record(entry, keys, NULL));
    char tags[NFK_MAX_NAME + 1] = "";
    nfk_spot_def def = nfk_spot_defaults();
    def.tags = tags;
    TRY(nf_field_name(nf_field_get(entry, "name"), &def.name));
    TRY(read_tags(nf_field_get(entry, "tags"), tags));
    TRY(nf_scene_read_direction(scene, nf_field_get(entry, "facing"), &def.facing));
    TRY(nf_scene_read_teams(nf_field_get(entry, "teams"), &def.teams));
    TRY(nf_field_flag(nf_field_get(entry, "enabled"), &def.enabled));
    Field at = nf_field_get(entry, "at"), slots = nf_field_get(entry, "slots");
    if (!slots.node) return add_spot(scene, at, def);
    if (at.node) return FAIL_FIELD(slots, "a spot may have \"at\" or \"slots\", but not both");
    TRY(nf_field_list(slots));
    for (uint32_t i = 0; i < nf_field_count(slots); i++) TRY(add_spot(scene, nf_field_item(slots, i, "a slot"), def));
    return NFK_OK;
}

nfk_status nf_scene_read_spots(Scene *scene, Field spots) {
    TRY(nf_field_list(spots));
    for (uint32_t i = 0; i < nf_field_count(spots); i++) TRY(read_spots(scene, nf_field_item(spots, i, "a spot")));
    return NFK_OK;
}
