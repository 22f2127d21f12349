#include "scene/brain_nodes.h"

#include "text/lines.h"
#include "text/number.h"

#define MAX_NUMBER 1e15
#define POINT_ADVICE "; a point goes in a variable"

nfk_status nf_outline_add(Outline *outline, Field origin, nfk_brain_line line) {
    if (outline->lines.count == NFK_MAX_BRAIN_LINES) {
        return FAIL_AT(origin.source, origin.line, NFK_LIMIT,
                       "a brain may have at most %d states, transitions, nodes and parameters", NFK_MAX_BRAIN_LINES);
    }
    bool added = list_append(&outline->lines, &line, 1, sizeof line) &&
                 list_append(&outline->scene_lines, &origin.line, 1, sizeof origin.line);
    return added ? NFK_OK : FAIL_NO_MEMORY(origin.source);
}

static bool has_speed_unit(Field field) {
    Text rest = {field.node->text, strlen(field.node->text)};
    double number = 0;
    if (!nf_number_take(&rest, &number)) return false;
    Text unit = nf_text_take_word(&rest);
    return nf_text_is(unit, "m/s") || nf_text_is(unit, "km/h") || nf_text_is(unit, "mph") || nf_text_is(unit, "kn");
}

nfk_status nf_brain_read_number(Field field, double *number) {
    if (has_speed_unit(field)) return nf_field_speed(field, number);
    return nf_field_number(field, -MAX_NUMBER, MAX_NUMBER, number);
}

nfk_status nf_outline_add_parameter(Outline *outline, const char *name, Field value) {
    nfk_brain_line line = {.type = NFK_LINE_PARAMETER, .name = name};
    if (!nf_field_is(value, NODE_TEXT)) {
        const char *advice = nf_field_is(value, NODE_LIST) ? POINT_ADVICE : "";
        return FAIL_FIELD(value, "%.60s must be a number or a word%s", value.name, advice);
    }
    if (nf_field_is_flag(value)) {
        uint32_t flag = 0;
        TRY(nf_field_flag(value, &flag));
        line.number = flag;
    } else if (nf_field_is_number(value) || (name && strcmp(name, "speed") == 0 && has_speed_unit(value))) {
        TRY(nf_brain_read_number(value, &line.number));
    } else {
        TRY(nf_field_name(value, &line.word));
    }
    return nf_outline_add(outline, value, line);
}

static nfk_status add_named_parameter(void *outline, Field pair) {
    if (strcmp(pair.name, "do") == 0) return NFK_OK;
    return nf_outline_add_parameter(outline, strcmp(pair.name, "first") == 0 ? NULL : pair.name, pair);
}

static bool declares(const Outline *outline, const char *section, const char *name) {
    return nf_field_get(nf_field_get(outline->brain, section), name).node;
}

static bool names_a_node(const Outline *outline, const char *name) {
    nfk_node_type type;
    return declares(outline, "subtrees", name) || nfk_node_type_find(name, &type, sizeof type);
}

static bool names_a_value(const Outline *outline, const char *name) {
    for (uint32_t i = 0; i < nf_field_count(outline->parameters); i++) {
        Field parameter = nf_field_item(outline->parameters, i, "a parameter");
        bool is_word = nf_field_is(parameter, NODE_TEXT);
        if (is_word ? strcmp(parameter.node->text, name) == 0 : nf_field_get(parameter, name).node != NULL) return true;
    }
    return declares(outline, "variables", name) || declares(outline, "shared", name);
}

static bool has_parameter(const nfk_node_type *type, const char *name) {
    for (const char *each = type->parameters; *each; each = strchr(each, '\n') + 1) {
        if (strncmp(each, name, strlen(name)) == 0 && each[strlen(name)] == '\n') return true;
    }
    return false;
}

// Whether what follows a node's name is its one child. It is, under any node that takes children and needs no
// parameter, unless it can be read as a parameter.
static bool is_only_child(const Outline *outline, Field value) {
    nfk_node_type type;
    if (declares(outline, "subtrees", value.name) || !nfk_node_type_find(value.name, &type, sizeof type)) return false;
    if (type.max_children == 0 || type.needs_parameter || nf_field_get(value, "do").node) return false;
    if (!type.parameters[0]) return true;
    if (nf_field_is(value, NODE_TEXT))
        return names_a_node(outline, value.node->text) && !names_a_value(outline, value.node->text);
    const char *key = nf_field_count(value) == 1 ? nf_field_pair(value, 0).name : "";
    return names_a_node(outline, key) && !has_parameter(&type, key);
}

// Adds the node's own lines. `children` gets a node, a list of them, or an absent field.
static nfk_status add_node(Outline *outline, Field node, uint32_t depth, Field *children) {
    *children = (Field){0};
    if (nf_field_is_number(node)) return FAIL_FIELD(node, "a node cannot be a number" POINT_ADVICE);
    if (nf_field_is(node, NODE_TEXT))
        return nf_outline_add(outline, node, (nfk_brain_line)NFK_BRAIN_NODE(depth, node.node->text));
    if (nf_field_is(node, NODE_LIST))
        return FAIL_FIELD(node, "a list is not a node; put it under \"sequence\" or \"all\"");
    if (nf_field_count(node) == 0) return FAIL_FIELD(node, "a node must be a word or a map of one key, but is empty");
    if (nf_field_count(node) > 1) {
        Field second = nf_field_item(node, 2, "a key");
        return FAIL_FIELD(second,
                          "a node is a map of one key, but this has \"%.60s\" and \"%.60s\"; parameters go inside it",
                          nf_field_pair(node, 0).name, second.node->text);
    }

    Field value = nf_field_pair(node, 0);
    TRY(nf_outline_add(outline, nf_field_item(node, 0, "a node"), (nfk_brain_line)NFK_BRAIN_NODE(depth, value.name)));
    if (nf_field_is(value, NODE_NULL)) return NFK_OK;
    if (nf_field_is(value, NODE_LIST) || is_only_child(outline, value)) {
        *children = value;
        return NFK_OK;
    }
    if (nf_field_is(value, NODE_TEXT)) return nf_outline_add_parameter(outline, NULL, value);
    *children = nf_field_get(value, "do");
    return nf_field_each_sorted(value, add_named_parameter, outline);
}

// NOLINTNEXTLINE(misc-no-recursion): a document nests at most NFK_MAX_SCENE_DEPTH deep
static nfk_status add_branch(Outline *outline, Field node, uint32_t depth) {
    if (!node.node) return NFK_OK;
    Field children;
    TRY(add_node(outline, node, depth, &children));
    if (!nf_field_is(children, NODE_LIST)) return add_branch(outline, children, depth + 1);
    for (uint32_t i = 0; i < nf_field_count(children); i++) {
        TRY(add_branch(outline, nf_field_item(children, i, "a node"), depth + 1));
    }
    return NFK_OK;
}

nfk_status nf_outline_add_tree(Outline *outline, Field root) {
    return add_branch(outline, root, 0);
}
