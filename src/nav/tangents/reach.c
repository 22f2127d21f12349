// Measures each line's reach: the longest taut path that starts with it. That is endless if such a path can circle an
// obstacle, and otherwise the longest path in a graph without cycles, which one depth-first search finds.
//
// The lines that a path can take from a pivot form a run, from one of the pivot's walls up to some line. So the search
// measures runs, each of which is one line and the run before it. That keeps its work linear in the lines.
#include "nav/tangents/graph.h"

#define UNMEASURED (-1.0F)
#define ROUNDING_UP 1.000001 // more than a float loses in each sum

typedef struct {
    uint32_t pivot, line; // the last line of the run; NONE if the run is empty
    Flank flank;          // at whose wall the run starts
} Run;

// A run that is being measured.
typedef struct {
    Run run;
    Run parts[FLANKS + 1]; // the runs that its last line leads on to, and the run before that line
    uint32_t visited;      // of those
} Visit;

typedef struct {
    const Memory *memory;
    TangentGraph *graph;
    ARRAY(float) reaches; // in lattice units, by line and flank
    ARRAY(Visit) stack;
} Measurer;

static float *reach_of(const Measurer *measurer, Run run) {
    return &measurer->reaches.items[(size_t)FLANKS * run.line + run.flank];
}

static double reach_or_zero(const Measurer *measurer, Run run) {
    return run.line == NONE ? 0 : *reach_of(measurer, run);
}

// The lines by which a path that arrives with a coarse turn can leave towards one wall.
static Run taut_run(const TangentGraph *graph, uint32_t pivot, uint32_t arrives, Flank flank) {
    uint32_t first = graph->pivots.items[pivot].first_line;
    uint32_t end = graph->pivots.items[pivot + 1].first_line;
    uint32_t low = first;
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const Tangent *line = &graph->lines.items[middle];
        if (flank == FIRST_FLANK ? turns_to_first_wall(arrives, line) : !turns_to_last_wall(arrives, line)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (flank == FIRST_FLANK) return (Run){pivot, low > first ? low - 1 : NONE, flank};
    return (Run){pivot, low < end ? low : NONE, flank};
}

static Run run_before(const TangentGraph *graph, Run run) {
    const Pivot *pivot = &graph->pivots.items[run.pivot];
    run.line = run.flank == FIRST_FLANK ? run.line - 1 : run.line + 1;
    if (run.line < pivot[0].first_line || run.line >= pivot[1].first_line) run.line = NONE;
    return run;
}

// Until its parts are measured, a run counts as endless. Only a path that circles back to it can see that.
static bool begin_visit(Measurer *measurer, Run run) {
    if (run.line == NONE || *reach_of(measurer, run) != UNMEASURED) return true;
    const TangentGraph *graph = measurer->graph;
    Tangent line = graph->lines.items[run.line];
    *reach_of(measurer, run) = HUGE_VALF;
    Visit visit = {run, .parts = {taut_run(graph, line.to, line.arrives, FIRST_FLANK),
                                  taut_run(graph, line.to, line.arrives, LAST_FLANK), run_before(graph, run)}};
    return ARRAY_PUSH(measurer->memory, &measurer->stack, visit);
}

static void end_visit(Measurer *measurer, const Visit *visit) {
    const Pivot *pivots = measurer->graph->pivots.items;
    Tangent *line = &measurer->graph->lines.items[visit->run.line];
    uint32_t depth = depth_beyond(&pivots[line->to], line->arrives);
    double beyond = depth == ENDLESS ? HUGE_VAL : depth * UNITS_PER_METRE;
    for (Flank flank = FIRST_FLANK; flank < FLANKS; flank++)
        beyond = max_of(beyond, reach_or_zero(measurer, visit->parts[flank]));
    double own = units_between(pivots[visit->run.pivot].location.at, pivots[line->to].location.at) + beyond;
    line->reach = reach_for(own) & ENDLESS;
    *reach_of(measurer, visit->run) = (float)max_of(own * ROUNDING_UP, reach_or_zero(measurer, visit->parts[FLANKS]));
}

static bool measure_from(Measurer *measurer, Run run) {
    if (!begin_visit(measurer, run)) return false;
    while (measurer->stack.count > 0) {
        Visit *visit = &measurer->stack.items[measurer->stack.count - 1];
        if (visit->visited < COUNT_OF(visit->parts)) {
            if (!begin_visit(measurer, visit->parts[visit->visited++])) return false;
            continue;
        }
        end_visit(measurer, visit);
        measurer->stack.count--;
    }
    return true;
}

bool nf_tangents_measure_reaches(const Memory *memory, TangentGraph *graph) {
    Measurer measurer = {.memory = memory, .graph = graph};
    bool fits = ARRAY_RESIZE(memory, &measurer.reaches, (uint64_t)FLANKS * graph->lines.count);
    for (uint32_t i = 0; i < measurer.reaches.count; i++) measurer.reaches.items[i] = UNMEASURED;
    for (uint32_t i = 0; fits && i < pivot_count(graph); i++) {
        const Pivot *pivot = &graph->pivots.items[i];
        for (uint32_t line = pivot[0].first_line; fits && line < pivot[1].first_line; line++) {
            Flank flank = graph->lines.items[line].leaves < COARSE_HALF_TURN ? FIRST_FLANK : LAST_FLANK;
            fits = measure_from(&measurer, (Run){i, line, flank});
        }
    }
    ARRAY_FREE(memory, &measurer.reaches);
    ARRAY_FREE(memory, &measurer.stack);
    return fits;
}

uint32_t nf_reach_beyond(const TangentGraph *graph, uint32_t pivot, uint32_t arrives) {
    const Pivot *at = &graph->pivots.items[pivot];
    const Tangent *lines = graph->lines.items;
    uint32_t reach = depth_beyond(at, arrives);
    for (uint32_t i = at[0].first_line; i < at[1].first_line && turns_to_first_wall(arrives, &lines[i]); i++)
        reach = lines[i].reach > reach ? lines[i].reach : reach;
    for (uint32_t i = at[1].first_line; i-- > at[0].first_line && turns_to_last_wall(arrives, &lines[i]);)
        reach = lines[i].reach > reach ? lines[i].reach : reach;
    return reach;
}
