// A breadth-first search over positions. With the priests of a crew chosen, its devils lead to a run of neighbouring
// positions. Those already met are skipped in bulk, so a position costs a look for each seat and not for each crew.
#include <stdlib.h>

#include "puzzle.h"

typedef struct {
    int parent;
    int skip; // 0 until the position is met; then how far along its row to look for one that has not been
} Node;

typedef struct {
    Puzzle puzzle;
    int row_length; // a node for each number of devils, and one that is never met
    Node *nodes;
    int *queue;
    int queued;
} Search;

static int lesser(int a, int b) {
    return a < b ? a : b;
}

static int index_of(const Search *search, Position position) {
    return (2 * position.near.priests + (int)position.boat) * search->row_length + position.near.devils;
}

static Position position_at(const Search *search, int index) {
    int row = index / search->row_length;
    return (Position){{row / 2, index % search->row_length}, row % 2 ? BANK_FAR : BANK_NEAR};
}

// Halves the chain of skips as it goes, as union-find does.
static int next_unmet(Node *nodes, int index) {
    while (nodes[index].skip) {
        nodes[index].skip += nodes[index + nodes[index].skip].skip;
        index += nodes[index].skip;
    }
    return index;
}

static void meet_run(Search *search, int parent, int first, int last) {
    for (int at = next_unmet(search->nodes, first); at <= last; at = next_unmet(search->nodes, at)) {
        search->nodes[at] = (Node){parent, 1};
        if (!puzzle_is_lost(search->puzzle, position_at(search, at))) search->queue[search->queued++] = at;
    }
}

static void expand(Search *search, int index) {
    Position from = position_at(search, index);
    Party ashore = puzzle_party_on(search->puzzle, from, from.boat);
    for (int priests = 0; priests <= lesser(ashore.priests, search->puzzle.seats); priests++) {
        Party fewest = {priests, priests == 0 ? 1 : 0};
        Party most = {priests, lesser(ashore.devils, search->puzzle.seats - priests)};
        if (most.devils < fewest.devils) continue;
        int a = index_of(search, puzzle_cross(from, fewest)), b = index_of(search, puzzle_cross(from, most));
        meet_run(search, index, lesser(a, b), a + b - lesser(a, b));
    }
}

static Solution trace_back(const Search *search, int start, int goal) {
    int count = 1;
    for (int at = search->nodes[goal].parent; at != start; at = search->nodes[at].parent) count++;
    Party *crews = calloc((size_t)count, sizeof *crews);
    if (!crews) return (Solution){.verdict = PUZZLE_NO_MEMORY};
    for (int i = count - 1, at = goal; i >= 0; i--, at = search->nodes[at].parent) {
        Party after = position_at(search, at).near, before = position_at(search, search->nodes[at].parent).near;
        crews[i] = (Party){abs(after.priests - before.priests), abs(after.devils - before.devils)};
    }
    return (Solution){PUZZLE_SOLVED, count, crews};
}

static Solution run(Search *search, Position from) {
    int start = index_of(search, from), goal = index_of(search, (Position){{0, 0}, BANK_FAR});
    meet_run(search, start, start, start);
    for (int next = 0; next < search->queued; next++) {
        expand(search, search->queue[next]);
        if (search->nodes[goal].skip) return trace_back(search, start, goal);
    }
    return (Solution){.verdict = PUZZLE_UNSOLVABLE};
}

Solution puzzle_solve(Puzzle puzzle, Position from) {
    bool goal_is_lost = puzzle_is_outnumbered(puzzle.everyone);
    if (goal_is_lost || puzzle_is_lost(puzzle, from)) return (Solution){.verdict = PUZZLE_UNSOLVABLE};
    if (puzzle_is_won(from)) return (Solution){.verdict = PUZZLE_SOLVED};

    Search search = {.puzzle = puzzle, .row_length = puzzle.everyone.devils + 2};
    size_t count = 2 * ((size_t)puzzle.everyone.priests + 1) * (size_t)search.row_length;
    search.nodes = calloc(count, sizeof *search.nodes);
    search.queue = calloc(count, sizeof *search.queue);
    Solution solution = search.nodes && search.queue ? run(&search, from) : (Solution){.verdict = PUZZLE_NO_MEMORY};
    free(search.nodes);
    free(search.queue);
    return solution;
}
