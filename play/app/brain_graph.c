// Draws the selected agent's brain: its states with the transitions between them, the trees of the states that it is
// in, and its variables. What is running is gold, and a condition that holds is green.
#include <stdio.h>

#include "app/brain_view.h"
#include "app/screens.h"

#define WIDEST 680.0f
#define CLEAR_MIDDLE 60.0f // left of the window's middle, where the camera keeps the agent
#define ROW 21.0f          // from one pill to the next
#define PILL 17.0f         // the height of one
#define LINK 12.0f         // between a node and its child
#define LEAST_ROOM 130.0f  // for a child to go beside its parent, and not under it
#define ARC_ROOM 44.0f     // under the states, for their transitions
#define IDLE 0x39445cffU
#define PILL_STYLE ((Style){.size = 12.5f})

typedef struct {
    Ui *ui;
    const nfk_world *world;
    const BrainView *view;
    Rect area;
    float y;        // of the next row
    bool shows;     // otherwise it only measures
    bool is_folded; // nodes that are not running hide their children
} Graph;

static const nfk_brain_part *part_at(const Graph *graph, uint32_t index) {
    return &graph->view->parts.items[index];
}

static bool is_state(const Graph *graph, uint32_t index) {
    return part_at(graph, index)->type == NFK_LINE_STATE;
}

static bool fits(const Graph *graph, float y) {
    return graph->shows && y + PILL <= graph->area.y + graph->area.height;
}

static Rect show_pill(const Graph *graph, float x, const char *text, Colour back, Colour ink) {
    float width = fminf(ui_text_width(graph->ui, PILL_STYLE, text) + 13, graph->area.x + graph->area.width - x);
    Rect pill = {x, graph->y, fmaxf(width, 14), PILL};
    if (!fits(graph, pill.y)) return pill;
    ui_box(graph->ui, pill, 6, back);
    ui_text(graph->ui, (Rect){x + 6, pill.y, pill.width - 10, PILL}, (Style){.size = 12.5f, .colour = ink}, "%s", text);
    return pill;
}

// The innermost states stand in a row, and each other state spans its own.

static bool is_innermost(const Graph *graph, uint32_t state) {
    uint32_t next = state + 1;
    while (next < graph->view->parts.count && !is_state(graph, next)) next++;
    return next == graph->view->parts.count || part_at(graph, next)->depth <= part_at(graph, state)->depth;
}

static uint32_t deepest_state(const Graph *graph) {
    uint32_t depth = 0;
    FOR_EACH(const nfk_brain_part, part, graph->view->parts) {
        if (part->type == NFK_LINE_STATE && part->depth > depth) depth = part->depth;
    }
    return depth;
}

static Rect box_of_state(const Graph *graph, uint32_t state) {
    uint32_t depth = part_at(graph, state)->depth;
    float before = 0, own = 0, all = 0;
    bool is_inside = false;
    for (uint32_t i = 0; i < graph->view->parts.count; i++) {
        if (!is_state(graph, i)) continue;
        is_inside = i == state || (is_inside && part_at(graph, i)->depth > depth);
        if (!is_innermost(graph, i)) continue;
        all++;
        before += i < state ? 1.0f : 0;
        own += is_inside ? 1.0f : 0;
    }
    float pitch = (graph->area.width + 4) / all;
    float rows = is_innermost(graph, state) ? (float)(deepest_state(graph) - depth) : 0;
    return (Rect){graph->area.x + before * pitch, graph->area.y + (float)depth * ROW, own * pitch - 4,
                  rows * ROW + PILL};
}

static uint32_t find_state(const Graph *graph, nfk_symbol name) {
    uint32_t index = 0;
    while (index + 1 < graph->view->parts.count && !(is_state(graph, index) && part_at(graph, index)->state == name))
        index++;
    return index;
}

// Transitions leave and arrive on either side of an anchor, so that opposite ones stay apart. An outer state's anchor
// is at its right end, where a line down through its substates crosses no name.
static float anchor_of(Rect box, float top) {
    return box.y + box.height + ROW / 2 < top ? box.x + box.width - 13 : box.x + box.width / 2;
}

static void show_arc(const Graph *graph, Rect from, Rect to, float top, Colour colour, float width) {
    float start = anchor_of(from, top) - 6, end = anchor_of(to, top) + 6, tip = to.y + to.height;
    float sag = 12 + (ARC_ROOM - 18) * sqrtf(fabsf(end - start) / graph->area.width) - (end > start ? 4.0f : 0);
    vec2s last = V2(start, top);
    ui_line(graph->ui, V2(start, from.y + from.height), last, width, colour);
    ui_line(graph->ui, V2(end, tip), V2(end, top), width, colour);
    for (int i = 1; i <= 16; i++) {
        float angle = (float)i * TURN / 32;
        vec2s next = V2(glm_lerp(start, end, (1 - cosf(angle)) / 2), top + sag * sinf(angle));
        ui_line(graph->ui, last, next, width, colour);
        last = next;
    }
    ui_polygon(graph->ui, (vec2s[]){V2(end, tip), V2(end + 4, tip + 8), V2(end - 4, tip + 8)}, 3, colour);
}

static void show_arcs(const Graph *graph, float top) {
    for (uint32_t i = 0, state = 0; i < graph->view->parts.count; i++) {
        if (is_state(graph, i)) state = i;
        if (part_at(graph, i)->type != NFK_LINE_GO) continue;
        bool is_open = part_at(graph, state)->active;
        show_arc(graph, box_of_state(graph, state), box_of_state(graph, find_state(graph, part_at(graph, i)->state)),
                 top, is_open ? TEXT : faded(FAINT, 0.35f), is_open ? 1.6f : 1);
    }
}

static void show_states(Graph *graph) {
    float top = graph->area.y + (float)deepest_state(graph) * ROW + PILL + 1;
    graph->y = top + 8;
    for (uint32_t i = 0; i < graph->view->parts.count; i++) {
        const nfk_brain_part *part = part_at(graph, i);
        if (part->type == NFK_LINE_GO) graph->y = top + ARC_ROOM;
        if (!graph->shows || !is_state(graph, i)) continue;
        Rect box = box_of_state(graph, i);
        Style style = {.size = 13, .colour = part->active ? INK : TEXT, .align = ALIGN_CENTRE};
        ui_box(graph->ui, box, 6, part->active ? shaded(ACCENT, 0.85f) : IDLE);
        ui_text(graph->ui, box, style, "%s", nfk_symbol_text(graph->world, i ? part->state : graph->view->brain));
    }
    if (graph->shows) show_arcs(graph, top);
}

static Rect show_node(const Graph *graph, uint32_t node, float x) {
    const nfk_brain_part *part = part_at(graph, node);
    char text[sizeof part->text + 32];
    snprintf(text, sizeof text, part->has_score ? "%s  %.2f" : "%s", part->text, part->score);
    if (!part->active) return show_pill(graph, x, text, IDLE, part->is_option && !part->has_score ? FAINT : TEXT);
    return show_pill(graph, x, text, part->is_condition ? GREEN : ACCENT, INK);
}

static void show_link(const Graph *graph, vec2s from, vec2s to, bool is_running) {
    if (!fits(graph, to.y - PILL / 2)) return;
    Colour colour = is_running ? ACCENT : faded(FAINT, 0.6f);
    ui_line(graph->ui, from, V2(from.x, to.y), 1.3f, colour);
    ui_line(graph->ui, V2(from.x, to.y), to, 1.3f, colour);
}

// A tree grows to the right, and each leaf ends a row. Options stay unfolded, so that their scores always show.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than NFK_MAX_TREE_DEPTH
static void show_tree(Graph *graph, uint32_t node, float x) {
    const nfk_brain_part *part = part_at(graph, node);
    Rect pill = show_node(graph, node, x);
    uint32_t end =
        graph->is_folded && !part->active && !part->is_option ? node + 1 : brain_view_end_of(graph->view, node);
    bool goes_beside = end > node + 1 && pill.x + pill.width + LINK + LEAST_ROOM < graph->area.x + graph->area.width;
    vec2s fork = goes_beside ? V2(pill.x + pill.width + 3, pill.y + PILL / 2) : V2(pill.x + 6, pill.y + PILL);
    if (!goes_beside) graph->y += ROW;
    for (uint32_t child = node + 1; child < end; child = brain_view_end_of(graph->view, child)) {
        const nfk_brain_part *own = part_at(graph, child);
        show_link(graph, fork, V2(fork.x + LINK - 3, graph->y + PILL / 2), own->active && !own->is_condition);
        show_tree(graph, child, fork.x + LINK - 3);
    }
}

static void show_transition(Graph *graph, const nfk_brain_part *part, float x) {
    char text[sizeof part->text + 80];
    snprintf(text, sizeof text, "to %.60s when %s", nfk_symbol_text(graph->world, part->state), part->text);
    show_pill(graph, x, text, part->active ? GREEN : faded(IDLE, 0.5f), part->active ? INK : FAINT);
    graph->y += ROW;
}

// Each state that the agent is in gets its name, and beside that its tree and its transitions.
static void show_present_states(Graph *graph) {
    const BrainView *view = graph->view;
    for (uint32_t state = 0; state < view->parts.count; state++) {
        if (!is_state(graph, state) || !part_at(graph, state)->active) continue;
        uint32_t next = state + 1;
        if (next == view->parts.count || is_state(graph, next)) continue;
        const char *name = state ? nfk_symbol_text(graph->world, part_at(graph, state)->state) : "always";
        Rect label = show_pill(graph, graph->area.x, name, 0, ACCENT);
        float x = label.x + fminf(label.width, 90) + 2;
        if (part_at(graph, next)->type == NFK_LINE_NODE) {
            show_tree(graph, next, x);
            next = brain_view_end_of(view, next);
        }
        for (; next < view->parts.count && !is_state(graph, next); next++)
            show_transition(graph, part_at(graph, next), x);
        graph->y += 4;
    }
}

static void show_variables(Graph *graph) {
    float x = graph->area.x;
    FOR_EACH(const Name, variable, graph->view->variables) {
        if (x > graph->area.x &&
            x + ui_text_width(graph->ui, PILL_STYLE, variable->text) + 13 > graph->area.x + graph->area.width) {
            x = graph->area.x;
            graph->y += ROW;
        }
        x += show_pill(graph, x, variable->text, faded(BLUE, 0.35f), TEXT).width + 4;
    }
    if (graph->view->variables.count) graph->y += ROW + 4;
}

// Returns the height that it takes.
static float lay_out(Graph *graph) {
    show_states(graph);
    show_variables(graph);
    show_present_states(graph);
    return graph->y - graph->area.y;
}

void show_brain_graph(App *app, Rect rest) {
    BrainView view = brain_view_of(app->stage, stage_figure(app->stage, app->stage->selected)->agent);
    Rect panel = cut_left(&rest, fminf(ui_window(app->ui).width / 2 - CLEAR_MIDDLE, WIDEST));
    Graph graph = {app->ui, app->stage->world, &view, .area = rect_inset(panel, PADDING)};
    graph.is_folded = lay_out(&graph) > graph.area.height;
    panel.height = fminf(panel.height, lay_out(&graph) + 2 * PADDING - 4);
    ui_panel(app->ui, panel);
    graph.shows = true;
    lay_out(&graph);
    brain_view_free(&view);
}
