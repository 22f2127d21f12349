// The page for a scene from a file.
#include "app/pages.h"
#include "pages/editor.h"

#define WIDEST_FIRST_VIEW 1400.0f // metres: from farther off, cars are too small to see

static vec3s middle_of_roads(const Stage *stage) {
    vec3s middle = stage->camera.wanted.target;
    nfk_vec3 point;
    for (uint32_t lane = 0; nfk_lane_get_points(stage->world, lane, &point, 1); lane++) {
        middle = glms_vec3_lerp(middle, stage_point(stage, point), 1 / (float)(lane + 1));
    }
    return middle;
}

static void open(Stage *stage) {
    stage->overlays = NFK_DRAW_COMBAT; // zones and shots show in no other way
    editor_frame_level(stage);
    View view = stage->camera.wanted;
    if (view.distance <= WIDEST_FIRST_VIEW || !nfk_lane_get_points(stage->world, 0, NULL, 0)) return;
    camera_jump(&stage->camera, (View){middle_of_roads(stage), view.yaw, view.pitch, WIDEST_FIRST_VIEW});
}

const Page viewer_page = {
    .name = "viewer",
    .title = "Your scene",
    .blurb = "The file you opened. It reloads whenever you save it.",
    .rules =
        "This is your own scene, level or save. Save it, or a file that it names, and it starts again here with the "
        "same view. If it has a mistake, the message shows and the last good scene goes on.\n\n"
        "Click anyone to see what it is doing and why. Drag the timeline to go back as far as a minute. The "
        "palette changes the running level, and never the file.",
    .keys = {{"Click", "Inspect"}, {"Right-click", "Send"}},
    .opens_tools = true,
    .takes_input_while_paused = true,
    .settings_size = sizeof(Editor),
    .open = open,
    .input = editor_input,
    .draw = editor_draw,
    .hud = editor_hud,
    .report = editor_report,
};
