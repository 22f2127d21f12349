// navfolk-play's command line, with no display.
#include <stb_image.h>

#include "program.h"

// Mesa leaks, and is not ours to check.
#define PLAY "env -u DISPLAY -u WAYLAND_DISPLAY ASAN_OPTIONS=detect_leaks=0 '" NAVFOLK_PLAY "' "

static void a_screenshot_needs_no_display(void **state) {
    (void)state;
    succeed(PLAY "yard.yaml --at 2.5 --select ann --size 480x360 --screenshot a.png --report a.txt");
    assert_contains(read_file("a.txt"), "\ntime\t2.500\n");
    assert_contains(read_file("a.txt"), "\nDoing\twalking\n");
    int width, height, channels, grass = 0, sand = 0, panel = 0;
    unsigned char *pixels = stbi_load("a.png", &width, &height, &channels, 3);
    assert_true(pixels && width == 480 && height == 360);
    for (const unsigned char *pixel = pixels; pixel < pixels + 3 * width * height; pixel += 3) {
        grass += pixel[1] > pixel[0] + 20 && pixel[1] > pixel[2] + 40;
        sand += pixel[0] > 200 && pixel[1] > 180 && pixel[2] < 180;
        panel += pixel[0] < 70 && pixel[2] > pixel[0];
    }
    assert_true(grass > 5000 && sand > 5000 && panel > 5000);
    stbi_image_free(pixels);
}

static void mistakes_are_named(void **state) {
    (void)state;
    write_file("bad.yaml", "navfolk: 1\nagnets: []\n");
    refuse(PLAY "bad.yaml --screenshot a.png", 1, "bad.yaml:2: unknown key \"agnets\"");
    refuse(PLAY "yard.yaml", 1, "cannot open a window");
    refuse(PLAY "yard.yaml --select zed --screenshot a.png", 1, "nobody there is named \"zed\"");
    refuse(PLAY "yard.yaml --size 240x240 --quality low --screenshot no/a.png", 1, "no/a.png: cannot write");
    refuse(PLAY "--screenshot yard.yaml", 2, "ends in .png");
    refuse(PLAY "--page chess", 2, "the pages are menu, priests");
    refuse(PLAY "--size 800", 2, "--size needs WxH");
    refuse(PLAY "--at nan", 2, "--at needs seconds");
    refuse(PLAY "--at", 2, "--at needs a value");
    refuse(PLAY "--fast", 2, "unknown option \"--fast\"");
    assert_contains(succeed(PLAY "--help"), "--screenshot FILE");
}

int main(void) {
    const struct CMUnitTest tests[] = {CLI_TEST(a_screenshot_needs_no_display), CLI_TEST(mistakes_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
