#include "scene/mentions.h"

#include "navfolk/terrain.h"
#include "text/suggestion.h"

#define NO_LINE UINT32_MAX

// A parameter of a node or subtree, to which a brain may give a name.
typedef struct Receiver {
    const char *node, *parameter;
    bool is_first;
} Receiver;

// It follows names of one sort through a brain.
typedef struct Search {
    const Source *source;
    const Outline *outline;
    const Lookup *known;
    const char *finding; // what stands before an unknown name in its warning
    bool *visited;       // for each line
} Search;

static nfk_status enter(const Scene *scene, Lookup *names, const char *name) {
    LookupEntry *entry = nf_lookup_enter(names, name);
    if (!entry) return FAIL_NO_MEMORY(scene->source);
    entry->value = name;
    return NFK_OK;
}

nfk_status nf_vocabulary_gather(const Scene *scene, Vocabulary *vocabulary) {
    Field spots = nf_field_get(scene->root, "spots");
    for (uint32_t i = 0; i < nf_field_count(spots); i++) {
        Field tags = nf_field_get(nf_field_item(spots, i, "a spot"), "tags");
        bool is_list = nf_field_is(tags, NODE_LIST);
        for (uint32_t k = 0; k < (is_list ? nf_field_count(tags) : 1); k++)
            TRY(enter(scene, &vocabulary->tags, (is_list ? nf_field_item(tags, k, "a tag") : tags).node->text));
    }
    TRY(enter(scene, &vocabulary->terrains, "ground"));
    for (uint32_t i = 0; nfk_terrain_name(scene->world, i); i++)
        TRY(enter(scene, &vocabulary->terrains, nfk_terrain_name(scene->world, i)));
    return NFK_OK;
}

static void check_name(const Search *search, uint32_t line, const char *name) {
    if (nf_lookup_find(search->known, name)) return;
    Suggestion suggestion = {.unknown = name};
    for (size_t i = 0; i < search->known->capacity; i++) {
        if (search->known->slots[i].name) nf_suggestion_offer(&suggestion, search->known->slots[i].name);
    }
    const uint32_t *scene_lines = search->outline->scene_lines.items;
    nf_source_warn(search->source, scene_lines[line], "%s \"%s\"%s", search->finding, name,
                   nf_suggestion_advice(&suggestion));
}

// The line that declares that parameter of the subtree, or NO_LINE. A subtree's nodes come after its parameters.
static uint32_t find_declaration(const nfk_brain_line *lines, uint32_t subtree, const char *name) {
    for (uint32_t i = subtree + 1; lines[i].type == NFK_LINE_PARAMETER; i++) {
        if (strcmp(lines[i].name ? lines[i].name : lines[i].word, name) == 0) return i;
    }
    return NO_LINE;
}

// Checks every name that is given to the receiver. A subtree's parameter stands for its default and for whatever the
// uses of that subtree give.
// NOLINTNEXTLINE(misc-no-recursion): it follows each declaration once, and a brain has NFK_MAX_BRAIN_LINES at most
static void follow(const Search *search, Receiver receiver) {
    const nfk_brain_line *lines = search->outline->lines.items;
    uint32_t subtree = NO_LINE;
    bool is_receiver = false;
    for (uint32_t i = 0; i < search->outline->lines.count; i++) {
        const nfk_brain_line *line = &lines[i];
        if (line->type != NFK_LINE_PARAMETER) {
            is_receiver = line->type == NFK_LINE_NODE && strcmp(line->name, receiver.node) == 0;
            if (line->type != NFK_LINE_NODE) subtree = line->type == NFK_LINE_SUBTREE ? i : NO_LINE;
            continue;
        }
        if (!is_receiver || !line->word) continue;
        if (line->name ? strcmp(line->name, receiver.parameter) != 0 : !receiver.is_first) continue;
        uint32_t declared = subtree == NO_LINE ? NO_LINE : find_declaration(lines, subtree, line->word);
        if (declared == NO_LINE) {
            check_name(search, i, line->word);
        } else if (!search->visited[declared]) {
            search->visited[declared] = true;
            if (lines[declared].name && lines[declared].word) check_name(search, declared, lines[declared].word);
            follow(search, (Receiver){lines[subtree].name, line->word, declared == subtree + 1});
        }
    }
}

nfk_status nf_scene_check_mentions(const Scene *scene, const Vocabulary *vocabulary, const Outline *outline) {
    bool *visited = calloc(outline->lines.count, 2 * sizeof *visited);
    if (!visited) return FAIL_NO_MEMORY(scene->source);
    Search tags = {scene->source, outline, &vocabulary->tags, "no spot has the tag", visited};
    follow(&tags, (Receiver){"use", "tag", true});
    follow(&tags, (Receiver){"spots", "tag", true});
    follow(&tags, (Receiver){"vacant", "tag", true});
    Search terrains = {scene->source, outline, &vocabulary->terrains, "the scene has no terrain",
                       visited + outline->lines.count};
    follow(&terrains, (Receiver){"terrain", "name", true});
    free(visited);
    return NFK_OK;
}
