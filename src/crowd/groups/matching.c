#include "crowd/groups/matching.h"

#define NEAR_STRIDES 48 // which reach the slot behind in a box of 2,000
#define FAR_STRIDES 16
#define MAX_ROUNDS 6
#define SAME_RANK 1e-3 // metres

bool nf_next_stride(PairScan *scan) {
    uint32_t stride = ++scan->stride_count;
    if (stride >= scan->count || stride > NEAR_STRIDES + FAR_STRIDES) return false;
    if (stride > NEAR_STRIDES) {
        uint64_t turn = (uint64_t)scan->round * FAR_STRIDES + stride;
        stride = NEAR_STRIDES + 1 + (uint32_t)(turn % (scan->count - NEAR_STRIDES - 1));
    }
    scan->first = 0;
    scan->second = stride;
    return true;
}

static int compare_by_x(const void *left, const void *right) {
    const Matched *a = left;
    const Matched *b = right;
    if (a->at.x != b->at.x) return COMPARE(a->at.x, b->at.x);
    return a->at.z != b->at.z ? COMPARE(a->at.z, b->at.z) : COMPARE(a->index, b->index);
}

static int compare_by_z(const void *left, const void *right) {
    const Matched *a = left;
    const Matched *b = right;
    return a->at.z != b->at.z ? COMPARE(a->at.z, b->at.z) : compare_by_x(left, right);
}

static bool is_longer_in_x(const Matched *items, uint32_t count) {
    Vec2 low = items[0].at;
    Vec2 high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = (Vec2){min_of(low.x, items[i].at.x), min_of(low.z, items[i].at.z)};
        high = (Vec2){max_of(high.x, items[i].at.x), max_of(high.z, items[i].at.z)};
    }
    return high.x - low.x >= high.z - low.z;
}

// A cut near the middle of sorted targets. One between two ranks leaves members that are in formation where they are.
static uint32_t find_cut(const Matched *targets, uint32_t count, bool by_x) {
    for (uint32_t away = 0; away <= count / 2; away++) {
        uint32_t cut = away % 2 ? count / 2 + (away + 1) / 2 : count / 2 - away / 2;
        if (cut >= count) continue;
        Vec2 gap = sub(targets[cut].at, targets[cut - 1].at);
        if ((by_x ? gap.x : gap.z) > SAME_RANK) return cut;
    }
    return count / 2;
}

// Halves both sets across the targets' longer side, and matches half to half.
// NOLINTNEXTLINE(misc-no-recursion): each part has at most three quarters of the items, and one more
static void bisect(Matched *sources, Matched *targets, uint32_t count) {
    if (count < 2) return;
    bool by_x = is_longer_in_x(targets, count);
    nf_sort(sources, count, sizeof *sources, by_x ? compare_by_x : compare_by_z);
    nf_sort(targets, count, sizeof *targets, by_x ? compare_by_x : compare_by_z);
    uint32_t cut = find_cut(targets, count, by_x);
    bisect(sources, targets, cut);
    bisect(sources + cut, targets + cut, count - cut);
}

void nf_match(Matched *sources, Matched *targets, uint32_t count) {
    bisect(sources, targets, count);
    bool has_changed = true;
    for (uint32_t round = 0; has_changed && round < MAX_ROUNDS; round++) {
        has_changed = false;
        for (PairScan scan = scan_pairs(count, round); next_pair(&scan);) {
            Matched first = sources[scan.first];
            if (!ways_cross(first.at, sources[scan.second].at, targets[scan.first].at, targets[scan.second].at, 0))
                continue;
            sources[scan.first] = sources[scan.second];
            sources[scan.second] = first;
            has_changed = true;
        }
    }
}
