#include "brain_text.h"

#include <string.h>

#include "yaml_writer.h"

#define FEW_LINES 4 // of a definition, that fit on one line of text

typedef struct {
    yaml_emitter_t yaml;
    const nfk_brain_line *lines;
    uint32_t count;
} Writer;

static bool is_line(const Writer *writer, uint32_t index, uint32_t kind) {
    return index < writer->count && writer->lines[index].type == kind;
}

static uint32_t skip_parameters(const Writer *writer, uint32_t node) {
    uint32_t next = node + 1;
    while (is_line(writer, next, NFK_LINE_PARAMETER)) next++;
    return next;
}

// The line after a node's parameters and descendants.
static uint32_t skip_branch(const Writer *writer, uint32_t node) {
    uint32_t next = skip_parameters(writer, node);
    while (is_line(writer, next, NFK_LINE_NODE) && writer->lines[next].depth > writer->lines[node].depth) {
        next = skip_parameters(writer, next);
    }
    return next;
}

static void put_value(Writer *writer, const nfk_brain_line *parameter) {
    if (parameter->word) {
        yaml_put_text(&writer->yaml, parameter->word);
    } else {
        yaml_put_number(&writer->yaml, parameter->number);
    }
}

// Whether a node takes only one child, and that child's name could not be read as a parameter's name or value.
static bool may_stand_alone(const Writer *writer, uint32_t node, uint32_t child) {
    const char *name = writer->lines[child].name;
    nfk_node_type type;
    if (!nfk_node_type_find(writer->lines[node].name, &type, sizeof type) || type.max_children > 1) return false;
    if (!type.parameters[0]) return strcmp(name, "do") != 0;
    for (const nfk_brain_line *line = writer->lines; line < writer->lines + writer->count; line++) {
        bool is_declared = line->type == NFK_LINE_VARIABLE || line->type == NFK_LINE_SHARED;
        const char *text = line->name ? line->name : line->word;
        if ((is_declared || line->type == NFK_LINE_PARAMETER) && text && strcmp(text, name) == 0) return false;
    }
    return !strstr(type.parameters, name) && strcmp(name, "do") != 0;
}

// NOLINTBEGIN(misc-no-recursion): a tree is at most NFK_MAX_TREE_DEPTH deep
static void put_node(Writer *writer, uint32_t node, Layout layout);

static void put_children(Writer *writer, uint32_t first, uint32_t end, Layout layout) {
    yaml_open_list(&writer->yaml, layout);
    for (uint32_t child = first; child < end; child = skip_branch(writer, child)) put_node(writer, child, layout);
    yaml_close_list(&writer->yaml);
}

// What follows a node's name: its children, its one unnamed parameter, or a map of parameters and `do`.
static void put_body(Writer *writer, uint32_t node, Layout layout) {
    uint32_t first_child = skip_parameters(writer, node), end = skip_branch(writer, node);
    bool has_one_child = first_child < end && skip_branch(writer, first_child) == end;
    if (has_one_child && first_child == node + 1 && may_stand_alone(writer, node, first_child)) {
        put_node(writer, first_child, end - first_child <= FEW_LINES ? FLOW : layout);
        return;
    }
    if (first_child == node + 1) {
        put_children(writer, first_child, end, layout);
        return;
    }
    if (end == node + 2 && !writer->lines[node + 1].name) {
        put_value(writer, &writer->lines[node + 1]);
        return;
    }
    yaml_open_map(&writer->yaml, first_child < end ? layout : FLOW);
    for (uint32_t i = node + 1; i < first_child; i++) {
        yaml_put_text(&writer->yaml, writer->lines[i].name ? writer->lines[i].name : "first");
        put_value(writer, &writer->lines[i]);
    }
    if (first_child < end) yaml_put_text(&writer->yaml, "do");
    if (has_one_child) {
        put_node(writer, first_child, layout);
    } else if (first_child < end) {
        put_children(writer, first_child, end, layout);
    }
    yaml_close_map(&writer->yaml);
}

static void put_node(Writer *writer, uint32_t node, Layout layout) {
    bool is_bare = skip_branch(writer, node) == node + 1;
    if (!is_bare) yaml_open_map(&writer->yaml, layout);
    yaml_put_text(&writer->yaml, writer->lines[node].name);
    if (is_bare) return;
    put_body(writer, node, layout);
    yaml_close_map(&writer->yaml);
}
// NOLINTEND(misc-no-recursion)

// The tree that starts at a line, if one does. Returns the line after it.
static uint32_t put_tree(Writer *writer, uint32_t first, const char *key, Layout layout) {
    if (!is_line(writer, first, NFK_LINE_NODE)) return first;
    yaml_put_text(&writer->yaml, key);
    put_node(writer, first, layout);
    return skip_branch(writer, first);
}

// The tree and the transitions of a state, or of the brain itself, which start at a line.
static void put_behaviour(Writer *writer, uint32_t first) {
    uint32_t next = put_tree(writer, first, "do", BLOCK);
    if (!is_line(writer, next, NFK_LINE_GO)) return;
    yaml_put_text(&writer->yaml, "transitions");
    yaml_open_list(&writer->yaml, BLOCK);
    while (is_line(writer, next, NFK_LINE_GO)) {
        yaml_open_map(&writer->yaml, FLOW);
        yaml_put_text(&writer->yaml, "to");
        yaml_put_text(&writer->yaml, writer->lines[next].name);
        next = put_tree(writer, next + 1, "when", FLOW);
        yaml_close_map(&writer->yaml);
    }
    yaml_close_list(&writer->yaml);
}

// Whether a line declares a state that is directly inside `parent`, which is null for the brain itself.
static bool is_state_in(const Writer *writer, uint32_t index, const char *parent) {
    if (!parent) return is_line(writer, index, NFK_LINE_STATE);
    return is_line(writer, index, NFK_LINE_SUBSTATE) && strcmp(writer->lines[index].word, parent) == 0;
}

// The last state inside `parent` that a line starts in, or else the first; null if there is none.
static const char *start_of(const Writer *writer, const char *parent) {
    const char *start = NULL;
    uint32_t latest = 0;
    for (uint32_t state = 0; state < writer->count; state++) {
        if (!is_state_in(writer, state, parent)) continue;
        if (!start) start = writer->lines[state].name;
        for (uint32_t i = latest; i < writer->count; i++) {
            if (!is_line(writer, i, NFK_LINE_START) || strcmp(writer->lines[i].name, writer->lines[state].name) != 0)
                continue;
            start = writer->lines[i].name;
            latest = i;
        }
    }
    return start;
}

static void put_start(Writer *writer, const char *parent) {
    const char *start = start_of(writer, parent);
    if (!start) return;
    yaml_put_text(&writer->yaml, "start");
    yaml_put_text(&writer->yaml, start);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than NFK_MAX_STATE_DEPTH
static void put_states(Writer *writer, const char *parent) {
    if (!start_of(writer, parent)) return;
    yaml_put_text(&writer->yaml, "states");
    yaml_open_map(&writer->yaml, BLOCK);
    for (uint32_t i = 0; i < writer->count; i++) {
        if (!is_state_in(writer, i, parent)) continue;
        yaml_put_text(&writer->yaml, writer->lines[i].name);
        yaml_open_map(&writer->yaml, BLOCK);
        put_start(writer, writer->lines[i].name);
        put_behaviour(writer, i + 1);
        put_states(writer, writer->lines[i].name);
        yaml_close_map(&writer->yaml);
    }
    yaml_close_map(&writer->yaml);
}

static void put_subtree(Writer *writer, uint32_t subtree) {
    uint32_t root = skip_parameters(writer, subtree);
    yaml_open_map(&writer->yaml, BLOCK);
    if (root > subtree + 1) {
        yaml_put_text(&writer->yaml, "parameters");
        yaml_open_list(&writer->yaml, FLOW);
        for (const nfk_brain_line *line = &writer->lines[subtree + 1]; line < &writer->lines[root]; line++) {
            if (line->name) yaml_open_map(&writer->yaml, FLOW);
            if (line->name) yaml_put_text(&writer->yaml, line->name);
            put_value(writer, line);
            if (line->name) yaml_close_map(&writer->yaml);
        }
        yaml_close_list(&writer->yaml);
    }
    put_tree(writer, root, "do", BLOCK);
    yaml_close_map(&writer->yaml);
}

static void put_variable(Writer *writer, uint32_t index) {
    const nfk_brain_line *variable = &writer->lines[index];
    if (strcmp(variable->word, "number") == 0) {
        yaml_put_number(&writer->yaml, variable->number);
    } else if (strcmp(variable->word, "flag") == 0) {
        yaml_put_flag(&writer->yaml, variable->number != 0);
    } else {
        yaml_put_text(&writer->yaml, variable->word);
    }
}

// A map from the name of each line of that kind to what `put` writes for it; nothing if there is no such line.
static void put_section(Writer *writer, const char *key, uint32_t kind, void (*put)(Writer *writer, uint32_t index)) {
    bool any = false;
    for (uint32_t i = 0; i < writer->count; i++) {
        if (!is_line(writer, i, kind)) continue;
        if (!any) {
            yaml_put_text(&writer->yaml, key);
            yaml_open_map(&writer->yaml, BLOCK);
        }
        any = true;
        yaml_put_text(&writer->yaml, writer->lines[i].name);
        put(writer, i);
    }
    if (any) yaml_close_map(&writer->yaml);
}

static void put_brain(Writer *writer) {
    yaml_open_map(&writer->yaml, BLOCK);
    put_start(writer, NULL);
    put_section(writer, "variables", NFK_LINE_VARIABLE, put_variable);
    put_section(writer, "shared", NFK_LINE_SHARED, put_variable);
    put_section(writer, "subtrees", NFK_LINE_SUBTREE, put_subtree);
    uint32_t first = 0;
    while (is_line(writer, first, NFK_LINE_START) || is_line(writer, first, NFK_LINE_VARIABLE) ||
           is_line(writer, first, NFK_LINE_SHARED))
        first++;
    put_behaviour(writer, first);
    put_states(writer, NULL);
    yaml_close_map(&writer->yaml);
}

void brain_text_write(const char *name, const nfk_brain_line *lines, uint32_t count, FILE *stream) {
    Writer writer = {.lines = lines, .count = count};
    yaml_begin(&writer.yaml, stream);
    yaml_open_map(&writer.yaml, BLOCK);
    yaml_put_text(&writer.yaml, "brains");
    yaml_open_map(&writer.yaml, BLOCK);
    yaml_put_text(&writer.yaml, name);
    put_brain(&writer);
    yaml_close_map(&writer.yaml);
    yaml_close_map(&writer.yaml);
    yaml_end(&writer.yaml);
}
