#include "brain_text.h"

#include <string.h>

#include "yaml_writer.h"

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
    if (has_one_child && strcmp(writer->lines[node].name, "not") == 0) {
        put_node(writer, first_child, FLOW);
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

// The tree that follows a state or a transition, if one does.
static void put_tree(Writer *writer, uint32_t owner, const char *key, Layout layout) {
    if (!is_line(writer, owner + 1, NFK_LINE_NODE)) return;
    yaml_put_text(&writer->yaml, key);
    put_node(writer, owner + 1, layout);
}

static void put_transitions(Writer *writer, uint32_t state) {
    bool any = false;
    for (uint32_t i = state + 1; i < writer->count && !is_line(writer, i, NFK_LINE_STATE); i++) {
        if (!is_line(writer, i, NFK_LINE_GO)) continue;
        if (!any) {
            yaml_put_text(&writer->yaml, "transitions");
            yaml_open_list(&writer->yaml, BLOCK);
        }
        any = true;
        yaml_open_map(&writer->yaml, FLOW);
        yaml_put_text(&writer->yaml, "to");
        yaml_put_text(&writer->yaml, writer->lines[i].name);
        put_tree(writer, i, "when", FLOW);
        yaml_close_map(&writer->yaml);
    }
    if (any) yaml_close_list(&writer->yaml);
}

static void put_state(Writer *writer, uint32_t state) {
    yaml_open_map(&writer->yaml, BLOCK);
    put_tree(writer, state, "do", BLOCK);
    put_transitions(writer, state);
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
    for (uint32_t i = 0; i < writer->count; i++) {
        if (!is_line(writer, i, NFK_LINE_START)) continue;
        yaml_put_text(&writer->yaml, "start");
        yaml_put_text(&writer->yaml, writer->lines[i].name);
    }
    put_section(writer, "variables", NFK_LINE_VARIABLE, put_variable);
    put_section(writer, "states", NFK_LINE_STATE, put_state);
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
