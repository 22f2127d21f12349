// The section `blockers`.
#include "navfolk/sense.h"
#include "scene/ground.h"

// Metres.
#define LEAST_SIDE 0.001
#define MOST_SIDE 1000

static nfk_status read_blocker(Scene *scene, Field blocker) {
    static const char *const keys[] = {"at",     "facing",       "length",       "width",
                                       "height", "blocks_sight", "blocks_shots", NULL};
    TRY(nf_field_record(blocker, keys, NULL));
    nfk_blocker_def def = nfk_blocker_defaults(scene->world);
    TRY(nf_scene_read_landmark(scene, nf_field_get(blocker, "at"), &def.position));
    TRY(nf_scene_read_direction(scene, nf_field_get(blocker, "facing"), &def.facing));
    TRY(nf_scene_read_length(scene, nf_field_get(blocker, "length"), LEAST_SIDE, MOST_SIDE, &def.length));
    TRY(nf_scene_read_length(scene, nf_field_get(blocker, "width"), LEAST_SIDE, MOST_SIDE, &def.width));
    TRY(nf_scene_read_length(scene, nf_field_get(blocker, "height"), LEAST_SIDE, MOST_SIDE, &def.height));
    TRY(nf_field_flag(nf_field_get(blocker, "blocks_sight"), &def.blocks_sight));
    TRY(nf_field_flag(nf_field_get(blocker, "blocks_shots"), &def.blocks_shots));
    return nf_scene_blame(scene, blocker, nfk_blocker_create(scene->world, &def, NULL));
}

nfk_status nf_scene_read_blockers(Scene *scene, Field blockers) {
    TRY(nf_field_list(blockers));
    for (uint32_t i = 0; i < nf_field_count(blockers); i++) {
        TRY(read_blocker(scene, nf_field_item(blockers, i, "a blocker")));
    }
    return NFK_OK;
}
