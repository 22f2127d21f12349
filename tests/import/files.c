#include "files.h"

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file) abort();
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

nfk_status import_text(nfk_world *world, const char *path, const char *text, const nfk_import_def *def) {
    nfk_import_def whole = def ? *def : nfk_import_defaults();
    whole.bytes = text;
    whole.byte_count = strlen(text);
    return nfk_import(world, path, &whole);
}

nfk_world *world_from(const char *path, const char *text) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    nfk_import_def def = nfk_import_defaults();
    def.level_only = nfk_file_type(path) == NFK_FILE_LEVEL;
    if (import_text(world, path, text, &def) != NFK_OK) fail_msg("%s", nfk_world_error(world));
    return world;
}

uint64_t hash_of(const char *path, const char *text) {
    nfk_world *world = world_from(path, text);
    uint64_t hash = nfk_world_hash(world);
    nfk_world_destroy(world);
    return hash;
}

void expect_mistakes(const char *path, const Mistake *mistakes, size_t count) {
    nfk_world *world = world_from("before.yaml", YARD "agents: [{at: [1, 1]}]");
    uint64_t before = nfk_world_hash(world);
    for (size_t i = 0; i < count; i++) {
        char expected[400];
        snprintf(expected, sizeof expected, "%s%s", path, mistakes[i].message);
        if (import_text(world, path, mistakes[i].text, NULL) == NFK_OK) fail_msg("loaded, in place of: %s", expected);
        if (strncmp(nfk_world_error(world), expected, strlen(expected)) != 0) {
            fail_msg("\nexpected: %s\n but got: %s", expected, nfk_world_error(world));
        }
        assert_int_equal(nfk_world_hash(world), before);
    }
    nfk_world_destroy(world);
}

nfk_agent_def agent_named(nfk_world *world, const char *name) {
    nfk_agent_def def = nfk_agent_defaults(world);
    assert_int_equal(nfk_agent_get_def(world, nfk_agent_find(world, name), &def, sizeof def), NFK_OK);
    return def;
}

double navmesh_area(const nfk_world *world) {
    nfk_navmesh_info info = {0};
    assert_int_equal(nfk_navmesh_list(world, &info, 1, sizeof info), 1);
    return info.area;
}

double path_length(nfk_world *world, nfk_vec3 from, nfk_vec3 to) {
    nfk_query *query = NULL;
    assert_int_equal(nfk_query_create(world, NULL, &query), NFK_OK);
    const nfk_path *path = NULL;
    nfk_status status =
        nfk_query_path(query, nfk_world_from_metres(world, from), nfk_world_from_metres(world, to), NULL, &path);
    double length = status == NFK_OK ? nfk_world_to_metres(world, V(path->length, 0, 0)).x : INFINITY;
    nfk_query_destroy(query);
    return length;
}
