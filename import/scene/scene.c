#include "scene/scene.h"

#include "document/parse.h"
#include "navfolk/world.h"
#include "scene/classes.h"
#include "scene/ground.h"
#include "scene/map.h"
#include "scene/places.h"
#include "text/number.h"

enum { FORMAT_VERSION = 1 };

static nfk_status read_version(Scene *scene, Field version) {
    (void)scene;
    if (!version.node || version.node->type != NODE_TEXT) {
        return FAIL_FIELD(version, "a scene must give its format version: \"navfolk: 1\"");
    }
    double number = 0;
    if (nf_number_parse((Text){version.node->text, strlen(version.node->text)}, &number) && number == FORMAT_VERSION) {
        return NFK_OK;
    }
    return FAIL_FIELD(version, "format version \"%.60s\" is not known; navfolk %s reads version %d", version.node->text,
                      nfk_version(), FORMAT_VERSION);
}

// In the order they are read, whatever the file's order: each may use those above it.
static const struct {
    const char *key;
    nfk_status (*read)(Scene *scene, Field section);
    bool is_level; // read even when the host wants only the level
} sections[] = {
    {"navfolk", read_version, true},
    {"level", nf_scene_read_level, true},
    {"terrains", nf_scene_read_terrains, true},
    {"areas", nf_scene_read_areas, true},
    {"brains", nf_scene_read_brains, false},
    {"kinds", nf_scene_read_kinds, false},
    {"obstacles", nf_scene_read_obstacles, true},
    {"agents", nf_scene_read_agents, false},
    {"waypoints", nf_scene_read_waypoints, false},
    {"zones", nf_scene_read_zones, false},
    {"spots", nf_scene_read_spots, false},
    {"match", nf_scene_read_match, false},
    {"traffic", nf_scene_read_traffic, false},
    {"links", nf_scene_read_links, true},
    {"groups", nf_scene_read_groups, false},
    {"interests", nf_scene_read_interests, false},
};

nfk_status nf_scene_blame(const Scene *scene, Field field, nfk_status status) {
    return nf_source_blame(scene->source, field.line, scene->world, status);
}

nfk_status nf_scene_read_length(const Scene *scene, Field field, double least, double most, double *length) {
    double metres = 0;
    TRY(nf_field_number(field, least, most, &metres));
    if (field.node) *length = metres * scene->metre;
    return NFK_OK;
}

static nfk_status check_sections(Scene *scene, Field root) {
    // A newer version's keys would all be unknown, and its version is the better thing to say.
    Field version = nf_field_get(root, "navfolk");
    if (version.node) TRY(read_version(scene, version));
    const char *keys[COUNT_OF(sections) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(sections); i++) keys[i] = sections[i].key;
    return nf_field_record(root, keys, NULL);
}

static nfk_status read_sections(Scene *scene, const Node *node) {
    if (!node) return FAIL_AT(scene->source, 1, NFK_BAD_DATA, "the file is empty; a scene starts with \"navfolk: 1\"");
    Field root = {scene->source, "a scene", node, node->line};
    scene->root = root;
    TRY(check_sections(scene, root));
    TRY(nf_scene_gather_classes(scene));
    TRY(nf_scene_gather_patrol_groups(scene));
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (scene->import->level_only && !sections[i].is_level) continue;
        TRY(sections[i].read(scene, nf_field_get(root, sections[i].key)));
    }
    if (!scene->import->level_only) {
        TRY(nf_scene_bake_jumps(scene));
        return nf_scene_give_orders(scene);
    }
    if (nf_field_count(scene->level) == 0) return FAIL_FIELD(scene->level, "the scene has no level to bake");
    return nf_scene_blame(scene, scene->level, nfk_bake(scene->world, &scene->bake));
}

nfk_status nf_import_scene(nfk_world *world, const Source *source, const nfk_import_def *import) {
    Scene scene = {.world = world, .source = source, .import = import, .bake = *import->bake};
    scene.metre = nfk_world_from_metres(world, (nfk_vec3){1, 0, 0}).x;
    Document document = {0};
    nfk_status status = nf_document_parse(source, &document);
    if (status == NFK_OK) status = read_sections(&scene, document.root);
    if (status == NFK_OK) status = nf_scene_check_brains(&scene);
    if (status == NFK_OK) status = nf_scene_check_places(&scene);
    if (status == NFK_OK) status = nf_scene_index_level(&scene);
    nf_scene_free_sizes(&scene);
    nf_scene_free_map(&scene);
    nf_lookup_free(&scene.kinds_by_name);
    nf_lookup_free(&scene.patrol_groups);
    free(scene.kinds);
    free(scene.agents.items);
    free(scene.places.items);
    nf_document_free(&document);
    return status;
}
