#include "scene/classes.h"

static nfk_status gather(Scene *scene, Field owner) {
    Field field = nf_field_get(owner, "class");
    if (!field.node) return NFK_OK;
    const char *name = "";
    TRY(nf_field_name(field, &name));
    uint32_t number = 0;
    while (scene->classes[number] && strcmp(scene->classes[number], name) != 0) number++;
    if (number == MAX_CLASSES) {
        return FAIL_AT(scene->source, field.line, NFK_LIMIT, "a scene may name at most %d classes", MAX_CLASSES - 1);
    }
    scene->classes[number] = name;
    return NFK_OK;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

nfk_status nf_scene_gather_classes(Scene *scene) {
    Field kinds = nf_field_get(scene->root, "kinds"), agents = nf_field_get(scene->root, "agents");
    TRY(nf_field_map(kinds));
    TRY(nf_field_list(agents));
    scene->classes[0] = "default";
    for (uint32_t i = 0; i < nf_field_count(kinds); i++) TRY(gather(scene, nf_field_pair(kinds, i)));
    for (uint32_t i = 0; i < nf_field_count(agents); i++) TRY(gather(scene, nf_field_item(agents, i, "an agent")));
    size_t named = 0;
    while (scene->classes[1 + named]) named++;
    qsort(&scene->classes[1], named, sizeof scene->classes[0], compare_names);
    return NFK_OK;
}

nfk_status nf_scene_read_class(const Scene *scene, Field field, uint32_t *number) {
    field.name = "class";
    return nf_field_choice(field, scene->classes, number);
}

static nfk_status add_class(const Scene *scene, Field field, uint32_t *bits) {
    uint32_t number = 0;
    TRY(nf_scene_read_class(scene, field, &number));
    *bits |= 1U << number;
    return NFK_OK;
}

nfk_status nf_scene_read_class_set(const Scene *scene, Field field, uint32_t *bits) {
    if (!field.node) return NFK_OK;
    *bits = 0;
    if (!nf_field_is(field, NODE_LIST)) return add_class(scene, field, bits);
    for (uint32_t i = 0; i < nf_field_count(field); i++) TRY(add_class(scene, nf_field_item(field, i, "class"), bits));
    return NFK_OK;
}
