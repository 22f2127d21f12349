// What an import tells its listener: warnings, and the files that it reads.
#include <stdbool.h>

#include "files.h"

#define WALLED \
    "navfolk: 1\n" \
    "level: {floor: [[0, 0], [40, 0], [40, 30], [0, 30]], walls: [{polygon: [[19.8, 0], [20.2, 0], [20.2, 12], " \
    "[19.8, 12]]}]}\n"
#define HALL "navfolk: 1\nlevel: {file: listened.obj}\n"
#define ANN "agents: [{at: [2, 2]}]\n"

#define MAP(content) \
    "<map orientation='orthogonal' width='3' height='3' tilewidth='16' tileheight='16'>" content "</map>"
#define TILES "<tileset firstgid='1' tilewidth='16' tileheight='16'/>"
#define LAYER(name, cells) "<layer name='" name "' width='3' height='1'><data encoding='csv'>" cells "</data></layer>"
#define MAP_SCENE(keys) "navfolk: 1\nlevel: {file: listened.tmx, " keys "}\n"

enum { MOST_TEXT = 4096, SEEDS = 60 };

// A line for each call.
typedef struct Heard {
    char warnings[MOST_TEXT], files[MOST_TEXT];
    nfk_status status;
    uint64_t hash;
} Heard;

static void add_line(char *text, const char *line) {
    snprintf(text + strlen(text), MOST_TEXT - strlen(text), "%s\n", line);
}

static void hear_warning(void *heard, const char *message) {
    add_line(((Heard *)heard)->warnings, message);
}

static void hear_file(void *heard, const char *path) {
    add_line(((Heard *)heard)->files, path);
}

static Heard listen_in(const nfk_world_def *world_def, const char *scene) {
    Heard heard = {0};
    nfk_world *world = nfk_world_create(world_def, NULL);
    nfk_import_def def = nfk_import_defaults();
    def.check_places = 1;
    def.listener = (nfk_import_listener){hear_warning, hear_file, &heard};
    heard.status = import_text(world, "a.yaml", scene, &def);
    heard.hash = nfk_world_hash(world);
    nfk_world_destroy(world);
    return heard;
}

// Requires one warning that starts so, or none for null, in any units and axes; and that checking changes nothing.
static void expect_warning(const char *scene, const char *start) {
    Heard heard = listen_in(NULL, scene);
    assert_int_equal(heard.status, NFK_OK);
    assert_int_equal(heard.hash, hash_of("a.yaml", scene));
    if (!start) assert_string_equal(heard.warnings, "");
    if (start && strncmp(heard.warnings, start, strlen(start)) != 0)
        fail_msg("\nexpected: %s\n but got: %s", start, heard.warnings);
    if (start) assert_string_equal(strchr(heard.warnings, '\n'), "\n");

    nfk_world_def pixels = nfk_world_defaults();
    pixels.axes = NFK_AXES_Y_DOWN_2D;
    pixels.units_per_metre = 16;
    assert_string_equal(listen_in(&pixels, scene).warnings, heard.warnings);
}

static void misplaced_link_ends_are_named(void **state) {
    (void)state;
    expect_warning(WALLED "links:\n- {from: [50, 5], to: [5, 5]}",
                   "a.yaml:4: warning: the link's start at (50, 0, 5) is too far from the navmesh");
    expect_warning(WALLED ANN "links:\n- name: leap\n  from: [5, 5]\n  to: [20, 6]",
                   "a.yaml:7: warning: the end of the link \"leap\" at (20, 0, 6) is inside a wall");
    expect_warning(WALLED ANN "obstacles: [{at: [9, 9]}]\nlinks: [{from: [5, 5], to: [9, 9]}]",
                   "a.yaml:5: warning: the link's end at (9, 0, 9) is buried by an obstacle");
    expect_warning(WALLED ANN "obstacles: [{at: [9, 9], open_to: [2]}]\nlinks: [{from: [19.8, 5], to: [9, 9]}]", NULL);
}

static double path_cost(nfk_world *world, nfk_vec3 from, nfk_vec3 to) {
    nfk_query *query = NULL;
    const nfk_path *path = NULL;
    assert_int_equal(nfk_query_create(world, NULL, &query), NFK_OK);
    assert_int_equal(nfk_query_path(query, from, to, NULL, &path), NFK_OK);
    double cost = path->cost;
    nfk_query_destroy(query);
    return cost;
}

// From -2 to 2 m, in steps of 1 cm.
static double draw_offset(uint64_t *random) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (double)((*random >> 33) % 401) / 100 - 2;
}

// The check has the library's rule for a buried end, and must keep in step with it.
static void a_link_is_called_buried_exactly_when_no_path_takes_it(void **state) {
    (void)state;
    int buried = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t random = seed;
        double x = 30 + draw_offset(&random), z = 6 + draw_offset(&random);
        char scene[512];
        snprintf(scene, sizeof scene,
                 WALLED ANN "obstacles: [{at: [30, 6], length: 2}]\n"
                            "links: [{type: teleporter, cost: 0, from: [5, 5], to: [%g, %g]}]",
                 x, z);
        nfk_world *world = world_from("a.yaml", scene);
        bool is_taken = path_cost(world, V(4, 0, 5), V(38, 0, 6)) < 20;
        nfk_world_destroy(world);
        assert_int_equal(strstr(listen_in(NULL, scene).warnings, "is buried") == NULL, is_taken);
        buried += !is_taken;
    }
    assert_in_range(buried, 5, SEEDS - 5);
}

static void misplaced_waypoints_are_named(void **state) {
    (void)state;
    expect_warning(WALLED "waypoints:\n  gate:\n  - [5, 5]\n  - [-8, 5]",
                   "a.yaml:6: warning: the waypoint of \"gate\" at (-8, 0, 5) is too far");
    expect_warning(WALLED "waypoints: [[40.2, 5]]",
                   "a.yaml:3: warning: the waypoint at (40.2, 0, 5) is inside a wall or past the level's edge");
    expect_warning(WALLED "waypoints: [[9, 9]]\nobstacles: [{at: [9, 9], radius: 2}]",
                   "a.yaml:3: warning: the waypoint at (9, 0, 9) is buried");
    expect_warning(WALLED "waypoints: [[0, 0], [9, 9]]\nobstacles: [{at: [9, 9], radius: 0.2}]", NULL);
}

static void obstacles_and_zones_off_the_level_are_named(void **state) {
    (void)state;
    expect_warning(WALLED ANN "obstacles:\n- {at: [9, 9]}\n- {name: cart, at: [42, 9]}",
                   "a.yaml:6: warning: the obstacle \"cart\" at (42, 0, 9) is off the level");
    expect_warning(WALLED "zones: [{name: hill, at: [50, 9]}]", "a.yaml:3: warning: the zone \"hill\" at (50, 0, 9)");
    expect_warning(WALLED "obstacles: [{at: [42, 9], length: 5}, {polygon: [[39, 1], [60, 1], [60, 3]]}]", NULL);
    expect_warning("navfolk: 1\nobstacles: [{at: [42, 9]}]", NULL); // the game will bring the level
}

static void heights_count_on_a_3d_level(void **state) {
    (void)state;
    write_text("listened.obj", "v 0 0 0\nv 0 0 6\nv 6 0 6\nv 6 0 0\nf 1 2 3 4\n");
    expect_warning(HALL "obstacles: [{at: [3, 9, 3]}]", "a.yaml:3: warning: the obstacle at (3, 9, 3) is off");
    expect_warning(HALL "waypoints: [[3, 2, 3]]", "a.yaml:3: warning: the waypoint at (3, 2, 3) is too far");
    expect_warning(HALL "obstacles: [{at: [6, 0, 6]}]\nlinks: [{from: [0, 0, 3], to: [3, 0, 0]}]", NULL);
    write_text("listened.obj", "v 0 0 0\nv 0 0 6\nv 6 0 6\nv 6 0 0\nf 4 3 2 1\n");
    expect_warning(HALL "waypoints: [[3, 0, 3]]", "a.yaml:2: warning: places cannot be checked: ");
}

static void a_tiled_map_on_which_nothing_blocks_is_named(void **state) {
    (void)state;
    write_text("listened.tmx", MAP(TILES LAYER("Trees", "1,0,0") LAYER("Rocks", "0,0,0")));
    expect_warning(MAP_SCENE(""), "listened.tmx: warning: the map is all open ground: nothing on it has");
    expect_warning(MAP_SCENE("blocking: Rocks"), "a.yaml:2: warning: the map is all open ground: blocking selects no");
    expect_warning(MAP_SCENE("blocking: Trees"), NULL);
    expect_warning(MAP_SCENE("ground: Trees"), NULL);
    expect_warning(MAP_SCENE("blocking: []"), NULL);
    write_text("listened.tmx", MAP("<objectgroup name='Walls'><object x='3' width='5' height='5'/></objectgroup>"));
    expect_warning(MAP_SCENE(""), NULL);
}

static void each_file_is_named_even_if_it_is_missing(void **state) {
    (void)state;
    write_text("listened.tmx", MAP("<tileset firstgid='1' source='listened.tsx'/>"
                                   "<objectgroup><object template='gone.tx'/></objectgroup>"));
    write_text("listened.tsx", "<tileset tilewidth='16' tileheight='16'/>");
    Heard heard = listen_in(NULL, MAP_SCENE(""));
    assert_int_equal(heard.status, NFK_IO);
    assert_string_equal(heard.files, "listened.tmx\nlistened.tsx\ngone.tx\n");
    assert_string_equal(listen_in(NULL, "navfolk: 1\ntraffic: {network: gone.net.xml}").files, "gone.net.xml\n");

    write_text("listened.gltf",
               "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"scene\": 0,"
               "\"nodes\": [{\"mesh\": 0}], \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
               "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
               "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
               "\"buffers\": [{\"uri\": \"gone.bin\", \"byteLength\": 36}]}");
    assert_non_null(
        strstr(listen_in(NULL, "navfolk: 1\nlevel: {file: listened.gltf}").files, "listened.gltf\ngone.bin\n"));
}

#define BRAIN(subtrees, tree) \
    WALLED "spots: [{tags: bed, at: [3, 3]}, {tags: [seat, meal], at: [6, 3]}]\nterrains: {mud: 2}\n" \
           "brains:\n b:\n  start: s\n  subtrees: {" subtrees "}\n  states: {s: {do: " tree "}}"
#define VISIT "visit: {parameters: [what, {then: seat}], do: {sequence: [{use: what}, {use: then}]}}"

static void tags_and_terrains_that_the_scene_lacks_are_named(void **state) {
    (void)state;
    const char *bedd = "a.yaml:9: warning: no spot has the tag \"bedd\"; did you mean \"bed\"?";
    expect_warning(BRAIN("", "{use: bedd}"), bedd);
    expect_warning(BRAIN("", "{vacant: {radius: 5, tag: bedd}}"), bedd);
    expect_warning(BRAIN("", "{occupy: [{spots: bedd}]}"), bedd);
    expect_warning(BRAIN(VISIT, "{visit: bedd}"), bedd);
    expect_warning(BRAIN(VISIT ", rest: {parameters: [on], do: {visit: {what: bed, then: on}}}", "{rest: bedd}"), bedd);
    expect_warning(BRAIN("rest: {parameters: [{on: cot}], do: {use: on}}", "rest"),
                   "a.yaml:8: warning: no spot has the tag \"cot\"");
    expect_warning(BRAIN("", "{terrain: mudd}"),
                   "a.yaml:9: warning: the scene has no terrain \"mudd\"; did you mean \"mud\"?");
    expect_warning(BRAIN(VISIT, "{sequence: [{visit: meal}, {use: {tag: bed, around: home}}]}"), NULL);
    expect_warning(BRAIN("", "{any: [{terrain: mud}, {terrain: ground}]}"), NULL);
}

static void a_definition_without_its_listener_is_refused(void **state) {
    (void)state;
    nfk_world *world = nfk_world_create(NULL, NULL);
    nfk_import_def def = nfk_import_defaults();
    def.check_places = 1;
    assert_int_equal(import_text(world, "a.yaml", WALLED "waypoints: [[-8, 5]]", &def), NFK_OK); // nobody listens
    def.size = offsetof(nfk_import_def, listener);
    assert_int_equal(import_text(world, "a.yaml", WALLED, &def), NFK_INVALID);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(misplaced_link_ends_are_named),
        cmocka_unit_test(a_link_is_called_buried_exactly_when_no_path_takes_it),
        cmocka_unit_test(misplaced_waypoints_are_named),
        cmocka_unit_test(obstacles_and_zones_off_the_level_are_named),
        cmocka_unit_test(heights_count_on_a_3d_level),
        cmocka_unit_test(a_tiled_map_on_which_nothing_blocks_is_named),
        cmocka_unit_test(each_file_is_named_even_if_it_is_missing),
        cmocka_unit_test(tags_and_terrains_that_the_scene_lacks_are_named),
        cmocka_unit_test(a_definition_without_its_listener_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
