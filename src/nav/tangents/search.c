// A* over the tangent graph. Polyanya's cones lead from the start to the first bends, and each of those roots then
// follows lines instead of cones. A root that may see the goal tries to walk there.
#include "nav/search/search.h"
#include "base/prefetch.h"
#include "nav/query/walk.h"

#define LINES_PER_WORK 4 // that take about as long to try as a polygon does to search
#define WALK_WORK 4
#define ROUNDING 16.0 // lattice units by which a bound may pass the straight line although that is clear

// The lines of one root that are being tried.
typedef struct {
    Search *search;
    uint32_t root;
    Point at;
    double cost;
    uint32_t next; // the best of the roots that they have made, which is not in the queue; or NONE
} Fork;

static bool may_see_goal(const Search *search, const Root *root, const Pivot *pivot) {
    if (root->bound > root->straight + ROUNDING) return false;
    if (reach_needed(root->straight - root->cost) > depth_beyond(pivot, root->arrives)) return false;
    uint32_t turn = turn_at(pivot, offset(root->at, search->goal)) >> COARSE_BITS;
    return is_tip(pivot) || (is_taut(turn, root->arrives) && turn <= pivot->span);
}

static bool walks_to_goal(Search *search, NavLocation from) {
    search->work += WALK_WORK;
    return nf_walk(search->mesh, &from, search->goal) && holds_goal(search, from.polygon);
}

static void queue_root(Search *search, uint32_t root) {
    search->out_of_memory |=
        !heap_push(search->memory, &search->open, search->roots.items[root].bound, ROOT_NODE + root);
}

// The roots must have room for one more.
static inline void try_line(Fork *fork, Tangent line) {
    Search *search = fork->search;
    const Pivot *to = &search->tangents->pivots.items[line.to];
    Root *roots = search->roots.items;
    uint32_t *best = &search->best_root.items[line.to];
    double leg = units_between(fork->at, to->location.at);
    double direct = search->reached ? 0 : units_between(to->location.at, search->goal);
    double rest =
        search->reached ? 0 : max_of(direct, bound_from_vertex(&search->landmarks, line.to, &search->goal_bounds));
    double cost = fork->cost + leg;
    if (line.reach < reach_needed(leg + rest) || cost + rest >= search->best_cost) return;
    if (!outdoes(search, *best, line.to, cost)) return;
    const Pivot *next_run = line.arrives < COARSE_HALF_TURN ? to + 1 : to; // it starts at the last line or the first
    PREFETCH(search->tangents->lines.items + next_run->first_line);
    uint32_t made = *best = search->roots.count++;
    roots[made] = (Root){.at = to->location.at,
                         .edge = to->edge,
                         .parent = fork->root,
                         .pivot = line.to,
                         .arrives = line.arrives,
                         .cost = cost,
                         .bound = cost + rest,
                         .straight = cost + direct};
    uint32_t other = fork->next;
    if (other == NONE || roots[made].bound < roots[other].bound) fork->next = made;
    if (other != NONE) queue_root(search, fork->next == made ? other : made);
}

// Lists the lines that keep a root's path taut, and can reach the goal. Returns false without memory.
static bool list_lines(Search *search, const Root *root, const Pivot *pivot) {
    const Tangent *lines = search->tangents->lines.items;
    uint32_t first = pivot[0].first_line;
    uint32_t end = pivot[1].first_line;
    uint32_t needed = reach_needed(root->bound - root->cost);
    uint32_t count = 0;
    if (!ARRAY_RESERVE(search->memory, &search->lines, end - first)) return false;
    for (; first < end && turns_to_first_wall(root->arrives, &lines[first]); first++) {
        search->lines.items[count] = lines[first];
        count += lines[first].reach >= needed;
    }
    for (; first < end && turns_to_last_wall(root->arrives, &lines[end - 1]); end--) {
        search->lines.items[count] = lines[end - 1];
        count += lines[end - 1].reach >= needed;
    }
    search->lines.count = count;
    return true;
}

// Returns the best of the new roots, and queues the others. NONE if there are none.
static uint32_t follow_lines(Search *search, uint32_t index, const Pivot *pivot) {
    const Root *root = &search->roots.items[index];
    Fork fork = {search, index, root->at, root->cost, NONE};
    search->out_of_memory |=
        !list_lines(search, root, pivot) || !ARRAY_MAKE_ROOM(search->memory, &search->roots, search->lines.count);
    if (search->out_of_memory) return NONE;
    for (uint32_t i = 0; i < search->lines.count; i++) {
        PREFETCH(&search->tangents->pivots.items[search->lines.items[i].to]);
        if (search->has_goal_bounds) PREFETCH(&search->landmarks.vertices.items[search->lines.items[i].to]);
    }
    for (uint32_t i = 0; i < search->lines.count; i++) try_line(&fork, search->lines.items[i]);
    search->work += 1 + search->lines.count / LINES_PER_WORK;
    return fork.next;
}

// A walk from a tip could stray to the wrong side of its ledge, so cones look for the goal from there.
static uint32_t expand(Search *search, uint32_t index) {
    const Root *root = &search->roots.items[index];
    const Pivot *pivot = &search->tangents->pivots.items[root->pivot];
    if (search->reached) search->reached[root->edge] = min_of(search->reached[root->edge], root->cost);
    if (search->reached || !may_see_goal(search, root, pivot)) return follow_lines(search, index, pivot);
    if (is_tip(pivot)) {
        nf_polyanya_queue_root(search, index);
        return NONE;
    }
    if (!walks_to_goal(search, pivot->location)) return follow_lines(search, index, pivot);
    if (root->straight < search->best_cost) {
        search->best_cost = root->straight;
        search->last_root = index;
    }
    return NONE;
}

// Round a corner, the next root is mostly still the best of all, and so need not pass through the queue.
void nf_tangents_expand(Search *search, uint32_t root) {
    uint32_t next = expand(search, root);
    bool waits = next != NONE && search->open.count > 0 && search->roots.items[next].bound > search->open.items[0].key;
    if (waits) queue_root(search, next);
    search->ready_root = waits ? NONE : next;
}
