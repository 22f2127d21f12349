// The section `kinds`.
#include "scene/ground.h"
#include "scene/traits.h"

static nfk_status read_kind(Scene *scene, Field field, Kind *kind) {
    *kind = (Kind){field, nfk_agent_defaults(scene->world)};
    TRY(nf_field_record(field, nf_scene_trait_keys, NULL));
    return nf_scene_read_traits(scene, field, &kind->def);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Kind *)a)->field.name, ((const Kind *)b)->field.name);
}

static nfk_status add_kind(Scene *scene, Kind *kind) {
    TRY(nf_scene_read_costs(scene, nf_field_get(kind->field, "costs"), kind->field.name, &kind->def));
    TRY(nf_scene_blame(scene, kind->field, nfk_kind_set(scene->world, kind->field.name, &kind->def)));
    LookupEntry *entry = nf_lookup_enter(&scene->kinds_by_name, kind->field.name);
    if (!entry) return FAIL_NO_MEMORY(scene->source);
    entry->value = kind;
    return NFK_OK;
}

nfk_status nf_scene_read_kinds(Scene *scene, Field kinds) {
    TRY(nf_field_map(kinds));
    uint32_t count = nf_field_count(kinds);
    if (count > NFK_MAX_KINDS) {
        return FAIL_AT(scene->source, kinds.line, NFK_LIMIT, "a scene may have at most %d kinds", NFK_MAX_KINDS);
    }
    scene->kinds = calloc(count + 1, sizeof *scene->kinds);
    if (!scene->kinds) return FAIL_NO_MEMORY(scene->source);
    for (uint32_t i = 0; i < count; i++) TRY(read_kind(scene, nf_field_pair(kinds, i), &scene->kinds[i]));
    scene->kind_count = count;
    // Tools reorder a map's keys freely, and that must not change the world's hash.
    qsort(scene->kinds, count, sizeof *scene->kinds, compare_names);
    for (uint32_t i = 0; i < count; i++) TRY(add_kind(scene, &scene->kinds[i]));
    return NFK_OK;
}

// It bakes even if no agent is of a kind yet, since the game may create one later.
nfk_status nf_scene_bake_for_kinds(Scene *scene) {
    for (uint32_t i = 0; i < scene->kind_count && nf_field_count(scene->level) > 0; i++) {
        const Kind *kind = &scene->kinds[i];
        if (kind->def.mover != NFK_MOVER_PLAYER) TRY(nf_scene_bake_for_agent(scene, kind->field, &kind->def));
    }
    return NFK_OK;
}
