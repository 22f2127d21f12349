// The editor's palette, and the mouse's strokes.
#include "pages/editor.h"

#include "app/pages.h"
#include "pages/building.h"
#include "scenery/fixtures.h"

#define PALETTE_ROW 32.0f
#define MOST_REPORTED 32

static bool is_offered(const Stage *stage, Tool tool) {
    nfk_grid_def grid;
    if (tool_builds(tool)) return stage->page == &sandbox_page;
    if (tool == TOOL_DIG) return nfk_level_get_grid(stage->world, &grid, sizeof grid) == NFK_OK;
    return tool == TOOL_INSPECT || nfk_navmesh_list(stage->world, NULL, 0, sizeof(nfk_navmesh_info)) > 0;
}

void editor_frame_level(Stage *stage) {
    Camera free_part = stage->camera;
    float left = is_offered(stage, TOOL_CRATE) ? PALETTE_WIDTH * 0.6f : 0, bottom = stage->page->opens_tools ? 90 : 0;
    free_part.size = glms_vec2_sub(free_part.size, V2(left, bottom));
    View view = camera_view_of(&free_part, stage->bounds, 0, 0.9f);
    view.distance *= stage->camera.size.y / free_part.size.y;
    camera_jump(&stage->camera, view);
    vec2s middle = glms_vec2_scale(glms_vec2_add(stage->camera.size, V2(-left, bottom + 40)), 0.5f);
    if (!stage->is_backdrop) camera_ground(&stage->camera, middle, view.target.y, &view.target);
    camera_jump(&stage->camera, view);
}

static void follow_stroke(Stage *stage, Editor *editor, const ToolKind *tool, Input *input) {
    ButtonState *left = &input->buttons[MOUSE_LEFT];
    editor->has_moved |= left->dragged;
    left->dragged = left->clicked = false; // so the camera keeps still, and nobody is selected
    bool moves = input->motion.x != 0 || input->motion.y != 0;
    if (tool->go_on && editor->has_moved && moves) tool->go_on(stage, editor);
    if (left->down) return;
    if (tool->end) tool->end(stage, editor, input->mouse);
    editor->is_stroking = false;
    stage_refresh(stage);
}

void editor_input(Stage *stage, Input *input) {
    Editor *editor = stage->settings;
    if (!is_offered(stage, editor->tool)) editor->tool = TOOL_INSPECT;
    const ToolKind *tool = &tools[editor->tool];
    stage->takes_drags = editor->tool != TOOL_INSPECT;
    editor->has_ground =
        editor->tool != TOOL_INSPECT && !input->over_ui && stage_ground_at(stage, input->mouse, &editor->ground);
    if (tool_builds(editor->tool)) building_aim(stage, editor, input);
    if (editor->is_stroking) follow_stroke(stage, editor, tool, input);
    if (!editor->has_ground) return;
    if (input->buttons[MOUSE_LEFT].pressed && !input->held[KEY_SHIFT]) {
        editor->is_stroking = true;
        editor->has_moved = false;
        editor->start = editor->last = editor->ground;
        if (tool->begin) tool->begin(stage, editor, input->mouse);
    }
    if (input->buttons[MOUSE_RIGHT].clicked && tool->remove && tool->remove(stage, editor, input->mouse)) {
        input_take_click(input, MOUSE_RIGHT);
        stage_refresh(stage);
    }
}

void editor_draw(Stage *stage, Draw *draw) {
    const Editor *editor = stage->settings;
    if (!editor->has_ground || stage->is_backdrop) return;
    vec3s cursor = raised(editor->ground, GROUND_LIFT);
    draw_ring(draw, cursor, editor->tool == TOOL_MUD ? 1.5f : 0.6f, 0.12f, 1, WHITE);
    if (tool_builds(editor->tool)) {
        building_draw(stage, editor, draw);
    } else if (editor->is_stroking && tools[editor->tool].end) {
        draw_line(draw, raised(editor->start, GROUND_LIFT), cursor, 4, WHITE);
    }
}

void editor_hud(Stage *stage, Ui *ui, Rect area) {
    Editor *editor = stage->settings;
    float rows = 0;
    for (Tool tool = 0; tool < TOOL_COUNT; tool++) rows += is_offered(stage, tool) ? 1.0f : 0;
    if (rows < 2) return;
    Style style = {.size = 13, .colour = FAINT};
    const char *help = tools[editor->tool].help;
    float help_height = ui_paragraph_height(ui, PALETTE_WIDTH - 20, style, help);
    Rect panel = rect_within(area, PALETTE_WIDTH, rows * PALETTE_ROW + help_height + 20, 0, 0),
         rest = rect_inset(panel, 8);
    ui_panel(ui, panel);
    for (Tool tool = 0; tool < TOOL_COUNT; tool++) {
        if (!is_offered(stage, tool)) continue;
        Rect row = cut_top(&rest, PALETTE_ROW);
        row.height -= 4;
        ButtonLook look = tool == editor->tool ? BUTTON_LIT : BUTTON_PLAIN;
        if (ui_button(ui, row, tools[tool].label, tools[tool].key, look)) *editor = (Editor){.tool = tool};
    }
    ui_paragraph(ui, rect_inset(rest, 2), style, help);
}

static void report_obstacles(const Stage *stage, Report *report) {
    nfk_obstacle all[MOST_REPORTED];
    uint32_t count = nfk_obstacle_list(stage->world, all, MOST_REPORTED), open = 0;
    for (uint32_t i = 0; i < count && i < MOST_REPORTED; i++) {
        nfk_obstacle_def def;
        nfk_obstacle_get_def(stage->world, all[i], &def, sizeof def);
        char name[32];
        snprintf(name, sizeof name, "obstacle %u", i);
        report_point(report, name, raised(obstacle_place(stage, &def).at, obstacle_reach(stage, &def).y));
        open += def.open_to == NFK_ALL_TEAMS;
    }
    report_value(report, "obstacles", "%u", count);
    report_value(report, "open doors", "%u", open);
}

static void report_links(const Stage *stage, Report *report) {
    nfk_link all[MOST_REPORTED];
    uint32_t count = nfk_link_list(stage->world, all, MOST_REPORTED), enabled = 0;
    for (uint32_t i = 0; i < count && i < MOST_REPORTED; i++) {
        nfk_link_def def;
        nfk_link_get_def(stage->world, all[i], &def, sizeof def);
        char name[32];
        snprintf(name, sizeof name, "link %u", i);
        report_point(report, name, stage_point(stage, def.from));
        enabled += def.enabled;
    }
    report_value(report, "links", "%u", count);
    report_value(report, "enabled links", "%u", enabled);
}

static void report_pieces(const Stage *stage, Report *report) {
    Pieces pieces = {0};
    pieces_read(stage, &pieces);
    for (uint32_t i = 0; i < pieces.count && i < MOST_REPORTED; i++) {
        const Piece *piece = &pieces.items[i];
        char name[32];
        snprintf(name, sizeof name, "piece %u", i);
        report_point(report, name, raised(piece->at, piece->kind == PIECE_FLOOR ? 0 : STOREY / 2));
    }
    report_value(report, "pieces", "%u", pieces.count);
    report_value(report, "jumps", "%u", nfk_jump_list(stage->world, 0, NULL, 0, sizeof(nfk_jump)));
    LIST_FREE(&pieces);
}

void editor_report(const Stage *stage, Report *report) {
    const Editor *editor = stage->settings;
    Cell cell;
    if (editor->has_ground && cell_at(stage, glms_vec3_add(editor->ground, editor->grip), &cell)) {
        report_value(report, "cell", "%s", cell.walkable ? "open" : "wall");
    }
    report_value(report, "tool", "%s", tools[editor->tool].label);
    report_value(report, "areas", "%u", nfk_area_list(stage->world, NULL, 0));
    report_obstacles(stage, report);
    report_links(stage, report);
    report_pieces(stage, report);
}
