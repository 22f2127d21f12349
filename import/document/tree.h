// A YAML or JSON document as a tree that knows its lines, and how one is built from a parser's events.
#pragma once

#include "navfolk/import.h"
#include "text/list.h"
#include "text/lookup.h"
#include "text/source.h"

typedef enum NodeType { NODE_NULL, NODE_TEXT, NODE_LIST, NODE_MAP } NodeType;

// An alias shares the node of its anchor. A map has its merges done, and no key twice.
typedef struct Node {
    const char *text;          // empty in a list or a map
    const struct Node **items; // of a list; of a map, each key and then its value
    uint32_t count;            // of items, or of a map's pairs
    uint32_t line;
    uint32_t weight; // how many nodes it has, with aliases written out
    uint8_t depth;   // of the lists and maps in it, itself included
    uint8_t type;    // a NodeType
    bool is_quoted;  // text that is a word even if it looks like a number or a flag
} Node;

// It starts zeroed.
typedef struct Document {
    const Node *root; // null if the text holds nothing
    List blocks;      // void *: the memory of its nodes
    char *spare;      // what is left of the last block
    size_t spare_size;
    bool has_long_values; // set it before parsing to lift the limit on a value's length
} Document;

// Memory that lasts as long as the document, or null.
void *nf_document_allocate(Document *document, size_t size);

void nf_document_free(Document *document);

typedef struct OpenNode {
    Node *node;
    const char *anchor;
    size_t first_item;
    uint32_t weight_before;
} OpenNode;

// Set `source` and `document`, and zero the rest.
typedef struct TreeBuilder {
    const Source *source;
    Document *document;
    OpenNode open[NFK_MAX_SCENE_DEPTH];
    uint32_t depth;
    uint32_t weight; // of all the nodes so far
    List items;      // const Node *: those of every open list and map
    Lookup anchors;
} TreeBuilder;

// An anchor may be null.
nfk_status nf_tree_add_scalar(TreeBuilder *builder, Text text, bool is_quoted, const char *anchor, uint32_t line);
nfk_status nf_tree_add_alias(TreeBuilder *builder, const char *anchor, uint32_t line);
nfk_status nf_tree_open(TreeBuilder *builder, NodeType type, const char *anchor, uint32_t line);
nfk_status nf_tree_close(TreeBuilder *builder);

// Frees what the builder needed. The document stays.
void nf_tree_finish(TreeBuilder *builder);
