// Checks the lines of a tree, and turns them into nodes, with each subtree put in where it is used.
#include <string.h>

#include "brain/compile/compile.h"

// The line that declares a subtree, or NONE.
static uint32_t find_subtree(const Compiler *compiler, nfk_symbol name) {
    for (uint32_t i = 0; i < compiler->subtree_count; i++) {
        if (compiler->source.lines[compiler->subtrees[i]].name == name) return compiler->subtrees[i];
    }
    return NONE;
}

// Reads the parameters of the subtree at the present line, with their defaults. One that has none gets NONE.
static nfk_status read_parameters(Compiler *compiler, Scope *scope) {
    for (compiler->at++; is_at(compiler, NFK_LINE_PARAMETER); compiler->at++) {
        const Line *line = &compiler->source.lines[compiler->at];
        nfk_symbol name = line->name ? line->name : line->word;
        if (!name) return REFUSE(compiler, "a name is missing");
        if (scope->count == NFK_MAX_PARAMETERS)
            return REFUSE(compiler, "a subtree has at most %d parameters", NFK_MAX_PARAMETERS);
        for (uint32_t i = 0; i < scope->count; i++) {
            if (scope->names[i] == name) return REFUSE(compiler, "duplicate parameter \"%s\"", text_of(compiler, name));
        }
        scope->names[scope->count] = name;
        scope->values[scope->count++] = line->name ? compiler->at : NONE;
    }
    return NFK_OK;
}

// What a subtree's nodes mean depends on its parameters, so only its shape can be checked before it is used.
static nfk_status check_shape(Compiler *compiler) {
    uint32_t first = compiler->at;
    for (uint32_t deepest = 0; is_at(compiler, NFK_LINE_NODE) || is_at(compiler, NFK_LINE_PARAMETER); compiler->at++) {
        uint32_t depth = compiler->source.lines[compiler->at].depth;
        if (!is_at(compiler, NFK_LINE_NODE)) continue;
        if (depth == 0 && compiler->at > first)
            return REFUSE(compiler, "a subtree has one root node; put several in a sequence");
        if (depth > deepest || depth > NFK_MAX_TREE_DEPTH)
            return REFUSE(compiler, "a node of depth %u is too deep here", depth);
        deepest = depth + 1;
    }
    return NFK_OK;
}

nfk_status nf_declare_subtree(Compiler *compiler) {
    uint32_t line = compiler->at;
    nfk_symbol name = compiler->source.lines[line].name;
    if (find_subtree(compiler, name) != NONE)
        return REFUSE(compiler, "duplicate subtree \"%s\"", text_of(compiler, name));
    if (compiler->subtree_count == NFK_MAX_SUBTREES)
        return REFUSE(compiler, "a brain has at most %d subtrees", NFK_MAX_SUBTREES);
    compiler->subtrees[compiler->subtree_count++] = line;
    TRY(read_parameters(compiler, &(Scope){0}));
    bool has_nodes = is_at(compiler, NFK_LINE_NODE);
    TRY(check_shape(compiler));
    compiler->at = line;
    return has_nodes ? NFK_OK : REFUSE(compiler, "the subtree \"%s\" has no nodes", text_of(compiler, name));
}

// Reads the values that one use of a subtree gives, from the lines after the present one.
static nfk_status bind_values(Compiler *compiler, Scope *scope) {
    uint32_t use = compiler->at;
    const char *subtree = text_of(compiler, compiler->source.lines[use].name);
    uint32_t given = 0;
    for (compiler->at++; is_at(compiler, NFK_LINE_PARAMETER); compiler->at++) {
        nfk_symbol name = compiler->source.lines[compiler->at].name;
        if (scope->count == 0) return REFUSE(compiler, "\"%s\" takes no parameters", subtree);
        uint32_t index = 0;
        while (name && index < scope->count && scope->names[index] != name) index++;
        if (index == scope->count) {
            for (uint32_t i = 0; i < scope->count; i++) nf_offer_choice(compiler, text_of(compiler, scope->names[i]));
            return nf_refuse_unknown(compiler, "key", name);
        }
        if (given >> index & 1) return REFUSE(compiler, "duplicate key \"%s\"", text_of(compiler, scope->names[index]));
        given |= 1U << index;
        scope->values[index] = value_line(compiler, compiler->at);
    }
    for (uint32_t i = 0; i < scope->count; i++) {
        if (scope->values[i] != NONE) continue;
        compiler->at = use;
        return REFUSE(compiler, "\"%s\" needs \"%s\"", subtree, text_of(compiler, scope->names[i]));
    }
    return NFK_OK;
}

static nfk_status take_node_type(const Compiler *compiler, nfk_symbol name, const NodeType **type) {
    *type = nf_find_node_type(text_of(compiler, name));
    if (*type) return NFK_OK;
    for (uint32_t i = 0; i < compiler->subtree_count; i++)
        nf_offer_choice(compiler, text_of(compiler, compiler->source.lines[compiler->subtrees[i]].name));
    for (uint32_t list = 0; nf_node_list(list); list++) {
        for (const NodeType *each = nf_node_list(list); each->name; each++) nf_offer_choice(compiler, each->name);
    }
    return nf_refuse_unknown(compiler, "node", name);
}

static nfk_status check_child_count(const Compiler *compiler, const NodeType *type, uint32_t count) {
    if (count >= type->min_children && count <= type->max_children) return NFK_OK;
    if (type->max_children == 0) return REFUSE(compiler, "\"%s\" takes no nodes under it", type->name);
    if (type->min_children == type->max_children) {
        return REFUSE(compiler, "\"%s\" takes %d node(s) under it, not %u", type->name, type->min_children, count);
    }
    return REFUSE(compiler, "\"%s\" takes from %d to %d nodes under it, not %u", type->name, type->min_children,
                  type->max_children, count);
}

static nfk_status refuse_in_pick(const Compiler *compiler, ChildRule rule, const NodeType *type) {
    const char *hint = "";
    if (rule == CHILDREN_PICK_THEN_TREE && type->run)
        hint = "; only the last child is run, so put several under \"sequence\"";
    if (strcmp(type->name, "not") == 0) hint = "; to turn a yes or no round, give it a \"max\" of 0";
    return REFUSE(compiler, "\"%s\" is no source or measure, and one is needed here%s", type->name, hint);
}

// Whether a type may stand among children that follow a rule.
static nfk_status check_role(const Compiler *compiler, ChildRule rule, const NodeType *type, bool is_last) {
    bool is_of_a_pick = type->measure || is_source(type);
    if (rule == CHILDREN_PICK || (rule == CHILDREN_PICK_THEN_TREE && (!is_last || is_of_a_pick))) {
        return is_of_a_pick ? NFK_OK : refuse_in_pick(compiler, rule, type);
    }
    if (is_source(type)) return REFUSE(compiler, "\"%s\" belongs under \"pick\" or \"occupy\"", type->name);
    if ((rule == CHILDREN_CONDITIONS || (rule == CHILDREN_CONDITIONS_THEN_TREE && !is_last)) && !type->test)
        return REFUSE(compiler, "\"%s\" is no condition, and one is needed here", type->name);
    if (rule == CHILDREN_OPTIONS && !is_option(type))
        return REFUSE(compiler, "only \"option\" belongs under \"utility\", not \"%s\"", type->name);
    if (rule != CHILDREN_OPTIONS && is_option(type)) return REFUSE(compiler, "\"option\" belongs under \"utility\"");
    return NFK_OK;
}

static bool picks_an_agent(const Compiler *compiler, const Node *node) {
    const Argument *into = &node->arguments[0];
    if (node->type->parameters[0].takes != TAKES_RESULT) return false;
    return into->kind == ARGUMENT_PLACE || compiler->library->variables.items[into->index].type == NFK_VALUE_AGENT;
}

// Children that run one at a time all start at the cell after their parent's. Returns the cells needed so far.
static uint32_t share_cells(Compiler *compiler, uint32_t parent, uint32_t child, uint32_t turn, uint32_t needed) {
    Node *nodes = compiler->library->nodes.items;
    if (compiler->tree_cells > needed) needed = compiler->tree_cells;
    if (nodes[parent].type->progress != PROGRESS_CHILD) return needed;
    nodes[child].turn = turn;
    nodes[child].turn_cell = nodes[parent].cell;
    compiler->tree_cells = nodes[parent].cell + 1;
    return needed;
}

// `lines` has the line of each child. The compiler must be at the node's own.
static nfk_status check_children(Compiler *compiler, uint32_t index, const uint32_t *lines, uint32_t count) {
    const Node *nodes = compiler->library->nodes.items;
    const NodeType *type = nodes[index].type;
    uint32_t line = compiler->at;
    TRY(check_child_count(compiler, type, count));
    bool has_source = type->source;
    const Node *child = &nodes[index + 1];
    for (uint32_t i = 0; i < count; i++, child = &nodes[child->end]) {
        compiler->at = lines[i];
        TRY(check_role(compiler, type->children, child->type, i + 1 == count));
        has_source |= is_source(child->type);
        if (is_source(child->type) && !child->type->offers_agents && picks_an_agent(compiler, &nodes[index]))
            return REFUSE(compiler, "\"%s\" offers positions, but this picks an agent", child->type->name);
        if (strcmp(child->type->name, "allies") == 0 && picks_target(&nodes[index]))
            return REFUSE(compiler, "a target is an enemy, so pick an ally into an agent variable");
        if (is_option(type) && i + 1 == count && child->type->measure)
            return REFUSE(compiler, "an option ends with its tree, but \"%s\" is a measure", child->type->name);
    }
    compiler->at = line;
    if (!is_picker(type) || has_source) return NFK_OK;
    return REFUSE(compiler, "\"%s\" needs a source of candidates, such as \"ring\" or \"cover\"", type->name);
}

static nfk_status add_node(Compiler *compiler) {
    const Scope *scope = compiler->scope;
    uint32_t index = compiler->library->nodes.count;
    Node node = {.line = scope ? scope->first_line : compiler->at,
                 .offset = scope ? index - scope->first_node : 0,
                 .state = compiler->state};
    if (compiler->depth > NFK_MAX_TREE_DEPTH)
        return REFUSE(compiler, "the tree is deeper than the limit of %d", NFK_MAX_TREE_DEPTH);
    if (index - compiler->brain.first_node == NFK_MAX_BRAIN_LINES)
        return REFUSE(compiler, "with its subtrees put in, the brain has more than %d nodes", NFK_MAX_BRAIN_LINES);
    TRY(take_node_type(compiler, compiler->source.lines[compiler->at].name, &node.type));
    NF_ASSERT(!node.type->test || !node.type->run);
    if (node.type->run) node.cell = compiler->tree_cells++;
    if (node.type->uses & USES_TIMER) node.timer_cell = compiler->brain.first_tree_cell++;
    if (node.type->uses & USES_SIGNALS && compiler->brain.signal_cell == NONE) {
        compiler->brain.signal_cell = compiler->brain.first_tree_cell;
        compiler->brain.first_tree_cell += MAX_SIGNALS;
    }
    compiler->brain.cooldown_count += is_cooldown(node.type);
    TRY(nf_compile_arguments(compiler, &node));
    return STORE(compiler, nodes, node);
}

static bool is_at_child(const Compiler *compiler, uint32_t depth) {
    return is_at(compiler, NFK_LINE_NODE) && compiler->source.lines[compiler->at].depth > depth;
}

// NOLINTBEGIN(misc-no-recursion): no deeper than NFK_MAX_TREE_DEPTH and NFK_MAX_SUBTREES together
static nfk_status compile_node(Compiler *compiler, uint32_t depth);

static nfk_status use_subtree(Compiler *compiler, uint32_t subtree, uint32_t depth) {
    const Scope *outer = compiler->scope;
    uint32_t use = compiler->at;
    uint32_t root = compiler->library->nodes.count;
    nfk_symbol name = compiler->source.lines[use].name;
    for (const Scope *each = outer; each; each = each->outer) {
        if (each->subtree == subtree)
            return REFUSE(compiler, "the subtree \"%s\" uses itself", text_of(compiler, name));
    }
    Scope scope = {outer, subtree, outer ? outer->first_node : root, .first_line = outer ? outer->first_line : use};
    compiler->at = subtree;
    TRY(read_parameters(compiler, &scope));
    uint32_t body = compiler->at;
    compiler->at = use;
    TRY(bind_values(compiler, &scope));
    if (is_at_child(compiler, depth))
        return REFUSE(compiler, "\"%s\" takes no nodes under it", text_of(compiler, name));

    uint32_t next = compiler->at;
    compiler->at = body;
    compiler->scope = &scope;
    nfk_status status = compile_node(compiler, 0);
    compiler->scope = outer;
    TRY(status);
    compiler->at = next;
    compiler->library->nodes.items[root].label = name;
    return NFK_OK;
}

// A subtree hides a type of node that has its name, so that a type added in a later release breaks no definition.
static nfk_status compile_node(Compiler *compiler, uint32_t depth) {
    uint32_t line = compiler->at;
    uint32_t index = compiler->library->nodes.count;
    uint32_t given = compiler->source.lines[line].depth;
    if (given != depth) return REFUSE(compiler, "a node of depth %u stands where one of %u should", given, depth);
    uint32_t subtree = find_subtree(compiler, compiler->source.lines[line].name);
    if (subtree != NONE) return use_subtree(compiler, subtree, depth);
    TRY(add_node(compiler));
    uint32_t lines[NFK_MAX_CHILDREN];
    uint32_t count = 0;
    uint32_t needed = compiler->tree_cells;
    compiler->depth++;
    for (; is_at_child(compiler, depth); count++) {
        if (count < NFK_MAX_CHILDREN) lines[count] = compiler->at;
        uint32_t child = compiler->library->nodes.count;
        TRY(compile_node(compiler, depth + 1));
        needed = share_cells(compiler, index, child, count + 1, needed);
    }
    compiler->tree_cells = needed;
    compiler->depth--;
    compiler->library->nodes.items[index].end = compiler->library->nodes.count;
    uint32_t next = compiler->at;
    compiler->at = line;
    TRY(check_children(compiler, index, lines, count));
    compiler->at = next;
    return NFK_OK;
}
// NOLINTEND(misc-no-recursion)

nfk_status nf_compile_tree(Compiler *compiler, bool needs_condition) {
    uint32_t line = compiler->at;
    uint32_t root = compiler->library->nodes.count;
    TRY(compile_node(compiler, 0));
    uint32_t next = compiler->at;
    compiler->at = line;
    ChildRule rule = needs_condition ? CHILDREN_CONDITIONS : CHILDREN_TREES;
    TRY(check_role(compiler, rule, compiler->library->nodes.items[root].type, true));
    compiler->at = next;
    return NFK_OK;
}
