// glTF and GLB. One unit square is placed twice: as x from 0 to 10, and mirrored as x from 10 to 20, both 2 m up.
#include <sys/stat.h>

#include "files.h"

#define GLTF(buffer) \
    "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],\n" \
    " \"nodes\": [{\"translation\": [0, 2, 0], \"scale\": [10, 1, 10], \"children\": [1, 2]}, {\"mesh\": 0},\n" \
    "           {\"mesh\": 0, \"translation\": [2, 0, 0], \"scale\": [-1, 1, 1]}],\n" \
    " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],\n" \
    " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 6, \"type\": \"VEC3\",\n" \
    "                \"min\": [0, 0, 0], \"max\": [1, 0, 1]}],\n" \
    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 72}], \"buffers\": [{" buffer "\"byteLength\": 72}]}\n"

static const float square[] = {0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0};

static void expect_both_squares(const char *path) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    nfk_import_def def = nfk_import_defaults();
    def.level_only = 1;
    if (nfk_import(world, path, &def) != NFK_OK) fail_msg("%s", nfk_world_error(world));
    assert_near(path_length(world, V(1, 2, 5), V(19, 2, 5)), 18, 1e-3);
    nfk_world_destroy(world);
}

static void a_gltf_finds_its_buffer_beside_it(void **state) {
    (void)state;
    mkdir("models", 0777);
    write_file("models/unit square.bin", square, sizeof square);
    write_text("models/squares.gltf", BOM GLTF("\"uri\": \"unit%20square.bin\", "));
    expect_both_squares("models/squares.gltf");

    nfk_world *world = world_from("models/in memory.gltf", GLTF("\"uri\": \"unit square.bin\", "));
    assert_int_equal(nfk_level_get_triangles(world, NULL, 0), 4);
    nfk_world_destroy(world);
}

static void a_glb_holds_its_own_buffer(void **state) {
    (void)state;
    struct {
        uint32_t header[3], json_header[2];
        char json[800];
        uint32_t buffer_header[2];
        float buffer[18];
    } glb = {{0x46546C67, 2, sizeof glb}, {sizeof glb.json, 0x4E4F534A}, "", {sizeof square, 0x004E4942}, {0}};
    memset(glb.json, ' ', sizeof glb.json);
    memcpy(glb.json, GLTF(""), sizeof GLTF("") - 1);
    memcpy(glb.buffer, square, sizeof square);
    write_file("squares.glb", &glb, sizeof glb);
    expect_both_squares("squares.glb");

    write_file("cut.glb", &glb, sizeof glb - 20);
    nfk_world *world = nfk_world_create(NULL, NULL);
    assert_int_equal(nfk_import(world, "cut.glb", NULL), NFK_BAD_DATA);
    nfk_world_destroy(world);
}

static void mistakes_in_a_gltf(void **state) {
    (void)state;
    const float endless[18] = {INFINITY};
    write_file("endless.bin", endless, sizeof endless);
    const Mistake mistakes[] = {
        {"{\"asset\": ", ": this is not glTF"},
        {GLTF("\"uri\": \"lost.bin\", "), ": lost.bin: cannot be read"},
        {GLTF("\"uri\": \"endless.bin\", "), ": a vertex is not finite"},
    };
    expect_mistakes("squares.gltf", mistakes, COUNT_OF(mistakes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gltf_finds_its_buffer_beside_it),
        cmocka_unit_test(a_glb_holds_its_own_buffer),
        cmocka_unit_test(mistakes_in_a_gltf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
