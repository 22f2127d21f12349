// --picture: things are drawn where they are in the world.
#include <stb_image.h>

#include "program.h"

// Pixels, from the top left corner of the picture to that of a level that fills its width.
#define MAP_LEFT 40
#define MAP_TOP 100
#define MAP_WIDTH 1440

typedef struct {
    unsigned char *pixels;
    int width, height;
    double level_width; // metres; the level starts at the origin
} Image;

static Image load_image(const char *path, double level_width) {
    Image image = {.level_width = level_width};
    image.pixels = stbi_load(path, &image.width, &image.height, NULL, 3);
    assert_non_null(image.pixels);
    assert_int_equal(image.width, MAP_WIDTH + 2 * MAP_LEFT);
    return image;
}

static const unsigned char *pixel_at(const Image *image, double x, double z) {
    double scale = MAP_WIDTH / image->level_width;
    return &image->pixels[3 * ((int)(MAP_TOP + z * scale) * image->width + (int)(MAP_LEFT + x * scale))];
}

// From 0 for black to 255 for white.
static int brightness(const Image *image, double x, double z) {
    const unsigned char *pixel = pixel_at(image, x, z);
    return (pixel[0] + pixel[1] + pixel[2]) / 3;
}

static void a_run_shows_walls_agents_and_trails(void **state) {
    (void)state;
    succeed("sed 's/25]}/25], goal: [15, 25]}/' yard.yaml >two.yaml; navfolk run two.yaml --seconds 4 --picture p.png");
    Image image = load_image("p.png", 40);
    int ground = brightness(&image, 30, 20.3);
    assert_true(ground > 200);
    assert_true(brightness(&image, 20, 6) < ground - 40);       // the wall
    assert_true(brightness(&image, 9, 25) < ground - 40);       // bob's trail
    assert_true(brightness(&image, 14.9, 25.25) < ground - 40); // bob, beside it
    stbi_image_free(image.pixels);
}

static void a_path_is_faint_under_a_bridge(void **state) {
    (void)state;
    write_file("bridge.obj", "v 0 0 0\nv 0 0 6\nv 30 0 6\nv 30 0 0\nf 1 2 3 4\n"
                             "v 12 4 0\nv 12 4 6\nv 18 4 6\nv 18 4 0\nf 5 6 7 8\n");
    succeed("navfolk path bridge.obj --from 2,0,2.2 --to 28,0,2.2 --picture p.png");
    Image image = load_image("p.png", 30);
    assert_true(brightness(&image, 7, 2.2) < 80);
    assert_in_range(brightness(&image, 15, 2.2), 120, brightness(&image, 15, 2.6) - 20);
    const unsigned char *low = pixel_at(&image, 7, 2.6), *high = pixel_at(&image, 15, 2.6);
    assert_true(low[2] > low[0] && high[0] > high[2]); // the ground is blue, and the bridge orange
    stbi_image_free(image.pixels);
}

static void an_obstacle_is_faint_under_a_low_bridge(void **state) {
    (void)state;
    write_file("bridge.obj", "v 0 0 0\nv 0 0 6\nv 30 0 6\nv 30 0 0\nf 1 2 3 4\n"
                             "v 10 2.5 0\nv 10 2.5 6\nv 20 2.5 6\nv 20 2.5 0\nf 5 6 7 8\n");
    write_file("a.yaml", "navfolk: 1\nlevel: {file: bridge.obj}\nagents: [{at: [2, 2]}]\n"
                         "obstacles: [{at: [6, 0, 3], height: 0.1}, {at: [13, 0, 3]}, {at: [17, 2.5, 3]}]\n");
    succeed("navfolk run a.yaml --seconds 0 --picture p.png");
    Image image = load_image("p.png", 30);
    assert_int_equal(brightness(&image, 6.2, 3), brightness(&image, 17.2, 3));
    assert_in_range(brightness(&image, 13.2, 3), brightness(&image, 17.2, 3) + 50, brightness(&image, 15, 3) - 20);
    stbi_image_free(image.pixels);
}

static int redness(const Image *image, double x, double z) {
    const unsigned char *pixel = pixel_at(image, x, z);
    return pixel[0] - pixel[1];
}

static void a_run_shows_teams_sight_links_and_zones(void **state) {
    (void)state;
    succeed(
        "cp yard.yaml war.yaml; printf '%s\\n' '  - {at: [12, 6], team: 1, sight: {}}' '  - {at: [30, 28], team: 1}' "
        "'  - {at: [35, 28], team: 2}' 'waypoints: [[15, 2], [25, 2], [35, 2]]' "
        "'zones: [{name: hill, at: [30, 20], radius: 3, team: 1}]' >>war.yaml;"
        "navfolk run yard.yaml --seconds 0 --picture plain.png; navfolk run war.yaml --seconds 0 --picture war.png");
    Image plain = load_image("plain.png", 40), war = load_image("war.png", 40);
    assert_memory_equal(pixel_at(&war, 11.75, 6), pixel_at(&war, 29.75, 28), 3); // one team
    assert_memory_not_equal(pixel_at(&war, 29.75, 28), pixel_at(&war, 34.75, 28), 3);
    assert_memory_not_equal(pixel_at(&war, 17, 7), pixel_at(&plain, 17, 7), 3); // the cone, which the wall cuts
    assert_memory_equal(pixel_at(&war, 24, 7), pixel_at(&plain, 24, 7), 3);
    assert_true(redness(&war, 23, 2) > redness(&plain, 23, 2) + 10);              // a blocked link
    assert_true(redness(&war, 30, 2) < redness(&plain, 30, 2) - 10);              // an open one
    assert_memory_not_equal(pixel_at(&war, 31, 21), pixel_at(&plain, 31, 21), 3); // the zone
    stbi_image_free(plain.pixels);
    stbi_image_free(war.pixels);
}

static void an_empty_world_has_a_picture(void **state) {
    (void)state;
    succeed("head -1 yard.yaml >'bäre \377.yaml'; navfolk run b*.yaml --seconds 0 --picture p.png");
    int width = 0, height = 0;
    assert_true(stbi_info("p.png", &width, &height, NULL));
    assert_true(width >= 900 && height > MAP_TOP);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(a_run_shows_walls_agents_and_trails),
        CLI_TEST(a_path_is_faint_under_a_bridge),
        CLI_TEST(an_obstacle_is_faint_under_a_low_bridge),
        CLI_TEST(a_run_shows_teams_sight_links_and_zones),
        CLI_TEST(an_empty_world_has_a_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
