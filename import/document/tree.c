#include "document/tree.h"

#include "document/merge.h"
#include "text/lines.h"

enum { BLOCK_BYTES = 64 * 1024, MAX_SCALAR_BYTES = 4096 };

void *nf_document_allocate(Document *document, size_t size) {
    size += sizeof(void *) - size % sizeof(void *);
    if (size > document->spare_size) {
        size_t block_size = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        void *block = malloc(block_size);
        if (!block || !list_append(&document->blocks, &block, 1, sizeof block)) {
            free(block);
            return NULL;
        }
        document->spare = block;
        document->spare_size = block_size;
    }
    document->spare += size;
    document->spare_size -= size;
    return document->spare - size;
}

void nf_document_free(Document *document) {
    void **blocks = document->blocks.items;
    for (size_t i = 0; i < document->blocks.count; i++) free(blocks[i]);
    free(blocks);
    *document = (Document){0};
}

static const char *keep_text(Document *document, Text text) {
    char *copy = nf_document_allocate(document, text.size + 1);
    if (!copy) return NULL;
    memcpy(copy, text.bytes, text.size);
    copy[text.size] = '\0';
    return copy;
}

// The anchor is replaced by a copy that lasts.
static nfk_status make_node(TreeBuilder *builder, NodeType type, uint32_t line, const char **anchor, Node **node) {
    *node = nf_document_allocate(builder->document, sizeof **node);
    if (!*node) return FAIL_NO_MEMORY(builder->source);
    **node = (Node){.text = "", .line = line, .weight = 1, .type = (uint8_t)type};
    if (!*anchor) return NFK_OK;
    *anchor = keep_text(builder->document, (Text){*anchor, strlen(*anchor)});
    return *anchor ? NFK_OK : FAIL_NO_MEMORY(builder->source);
}

// A few lines of aliases can stand for billions of values, so they count for what they stand for.
static nfk_status count_in(TreeBuilder *builder, uint32_t weight, uint32_t depth, uint32_t line) {
    builder->weight += weight;
    if (builder->weight > NFK_MAX_SCENE_VALUES) {
        return FAIL_AT(builder->source, line, NFK_LIMIT, "there are more than %d values, with aliases written out",
                       NFK_MAX_SCENE_VALUES);
    }
    if (builder->depth + depth <= NFK_MAX_SCENE_DEPTH) return NFK_OK;
    return FAIL_AT(builder->source, line, NFK_LIMIT, "lists and maps are nested more than %d deep",
                   NFK_MAX_SCENE_DEPTH);
}

// Hands a finished node to its parent.
static nfk_status attach(TreeBuilder *builder, const Node *node, const char *anchor) {
    if (anchor) {
        LookupEntry *entry = nf_lookup_enter(&builder->anchors, anchor);
        if (!entry) return FAIL_NO_MEMORY(builder->source);
        entry->value = node;
    }
    if (builder->depth == 0) {
        if (node->type == NODE_NULL) return NFK_OK;
        if (builder->document->root) {
            return FAIL_AT(builder->source, node->line, NFK_BAD_DATA,
                           "a second document starts here; a file holds one");
        }
        builder->document->root = node;
        return NFK_OK;
    }
    Node *parent = builder->open[builder->depth - 1].node;
    if (parent->depth <= node->depth) parent->depth = (uint8_t)(node->depth + 1);
    return list_append(&builder->items, &node, 1, sizeof(const Node *)) ? NFK_OK : FAIL_NO_MEMORY(builder->source);
}

nfk_status nf_tree_add_scalar(TreeBuilder *builder, Text text, bool is_quoted, const char *anchor, uint32_t line) {
    if (text.size > MAX_SCALAR_BYTES && !builder->document->has_long_values) {
        return FAIL_AT(builder->source, line, NFK_LIMIT, "a value is longer than %d bytes", MAX_SCALAR_BYTES);
    }
    if (memchr(text.bytes, 0, text.size)) return FAIL_AT(builder->source, line, NFK_BAD_DATA, "text cannot hold \\0");
    TRY(count_in(builder, 1, 0, line));
    bool is_null = !is_quoted && (text.size == 0 || nf_text_is(text, "~") || nf_text_is(text, "null"));
    Node *node = NULL;
    TRY(make_node(builder, is_null ? NODE_NULL : NODE_TEXT, line, &anchor, &node));
    node->is_quoted = is_quoted;
    node->text = keep_text(builder->document, text);
    return node->text ? attach(builder, node, anchor) : FAIL_NO_MEMORY(builder->source);
}

nfk_status nf_tree_add_alias(TreeBuilder *builder, const char *anchor, uint32_t line) {
    const Node *node = nf_lookup_find(&builder->anchors, anchor);
    if (!node) return FAIL_AT(builder->source, line, NFK_BAD_DATA, "no anchor &%s ends before this alias", anchor);
    TRY(count_in(builder, node->weight, node->depth, line));
    return attach(builder, node, NULL);
}

nfk_status nf_tree_open(TreeBuilder *builder, NodeType type, const char *anchor, uint32_t line) {
    OpenNode open = {.anchor = anchor, .first_item = builder->items.count, .weight_before = builder->weight};
    TRY(count_in(builder, 1, 1, line));
    TRY(make_node(builder, type, line, &open.anchor, &open.node));
    open.node->depth = 1;
    builder->open[builder->depth++] = open;
    return NFK_OK;
}

nfk_status nf_tree_close(TreeBuilder *builder) {
    const OpenNode *open = &builder->open[--builder->depth];
    Node *node = open->node;
    if (node->type == NODE_MAP) TRY(nf_map_settle(builder->source, &builder->items, open->first_item));
    size_t count = builder->items.count - open->first_item;
    node->items = nf_document_allocate(builder->document, count * sizeof(const Node *));
    if (!node->items) return FAIL_NO_MEMORY(builder->source);
    const Node **items = builder->items.items;
    for (size_t i = 0; i < count; i++) node->items[i] = items[open->first_item + i];
    node->count = (uint32_t)(node->type == NODE_MAP ? count / 2 : count);
    node->weight = builder->weight - open->weight_before;
    builder->items.count = open->first_item;
    return attach(builder, node, open->anchor);
}

void nf_tree_finish(TreeBuilder *builder) {
    free(builder->items.items);
    nf_lookup_free(&builder->anchors);
}
