#include "app/brain_view.h"

#include <stdio.h>

static Name describe_variable(const Stage *stage, nfk_agent agent, const char *name) {
    nfk_value value = {0};
    Name text;
    nfk_agent_get_variable(stage->world, agent, name, &value);
    nfk_vec3 point = nfk_world_to_metres(stage->world, value.point);
    if (value.type == NFK_VALUE_NUMBER) {
        snprintf(text.text, sizeof text.text, "%.60s %.3g", name, value.number);
    } else if (value.type == NFK_VALUE_FLAG || !value.is_set) {
        const char *unset = value.type == NFK_VALUE_FLAG ? "false" : "not set";
        snprintf(text.text, sizeof text.text, "%.60s %s", name, value.is_set ? "true" : unset);
    } else if (value.type == NFK_VALUE_POINT) {
        snprintf(text.text, sizeof text.text, "%.60s (%.1f, %.1f)", name, point.x, point.z);
    } else {
        snprintf(text.text, sizeof text.text, "%.60s %.60s", name,
                 name_of(stage, (Subject){.agent = value.agent}).text);
    }
    return text;
}

static void read_variables(BrainView *view, const Stage *stage, nfk_agent agent) {
    const char *brain = nfk_symbol_text(stage->world, view->brain);
    uint32_t count = nfk_brain_get(stage->world, brain, NULL, 0, 0);
    nfk_brain_line *lines = allocate_zeroed(count, sizeof *lines);
    nfk_brain_get(stage->world, brain, lines, count, sizeof *lines);
    for (const nfk_brain_line *line = lines; line < lines + count; line++) {
        if (line->type == NFK_LINE_VARIABLE || line->type == NFK_LINE_SHARED)
            LIST_PUSH(&view->variables, describe_variable(stage, agent, line->name));
    }
    free(lines);
}

BrainView brain_view_of(const Stage *stage, nfk_agent agent) {
    BrainView view = {0};
    nfk_thought thought;
    uint32_t count = 0;
    if (!agent.id || nfk_agent_get_thought(stage->world, agent, &thought, sizeof thought) != NFK_OK || !thought.brain)
        return view;
    view.brain = thought.brain;
    nfk_agent_get_brain_parts(stage->world, agent, NULL, 0, 0, &count);
    LIST_RESIZE(&view.parts, count);
    nfk_agent_get_brain_parts(stage->world, agent, view.parts.items, count, sizeof *view.parts.items, &count);
    read_variables(&view, stage, agent);
    return view;
}

void brain_view_free(BrainView *view) {
    LIST_FREE(&view->parts);
    LIST_FREE(&view->variables);
}

uint32_t brain_view_end_of(const BrainView *view, uint32_t node) {
    const nfk_brain_part *parts = view->parts.items;
    uint32_t end = node + 1;
    while (end < view->parts.count && parts[end].type == NFK_LINE_NODE && parts[end].depth > parts[node].depth) end++;
    return end;
}
