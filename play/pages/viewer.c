// The page for a scene from a file.
#include "app/pages.h"
#include "pages/editor.h"

const Page viewer_page = {
    .name = "viewer",
    .title = "Your scene",
    .blurb = "The file you opened. It reloads whenever you save it.",
    .rules = "This is your own scene, level or save. Save the file in your editor, and it starts again here with the "
             "same view. If it has a mistake, the message shows and the last good scene goes on.\n\n"
             "Click anyone to see what it is doing and why. Drag the timeline to go back as far as a minute. The "
             "palette changes the running level, and never the file.",
    .keys = {{"Click", "Inspect"}, {"Right-click", "Send"}},
    .opens_tools = true,
    .takes_input_while_paused = true,
    .settings_size = sizeof(Editor),
    .open = editor_frame_level,
    .input = editor_input,
    .draw = editor_draw,
    .hud = editor_hud,
    .report = editor_report,
};
