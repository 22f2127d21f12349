// The API for picks. A game's lines are compiled as the one node of a brain of their own, which is then thrown away, so
// the world does not change.
#include <string.h>

#include "brain/tactics/pick.h"
#include "entity/api.h"

#define LINES_BEFORE 2    // the game's, in that brain
#define RESULT "(result)" // the variable that its node needs, and that nothing writes
#define MAX_PICK_LINES (NFK_MAX_CHILDREN * (1 + NFK_MAX_PARAMETERS))

// All that one pick needs between steps.
typedef struct {
    StepContext context;
    BrainStep step;
    AgentContext agent;
    uint64_t work;
    BrainInstance instance; // a copy, with the definition's target
    Observer no_senses;
    Symbols names;
    BrainLibrary library;
    const Node *node; // null if there is nothing to pick
} Picker;

void nfk_pick_def_init(nfk_pick_def *def, uint32_t size) {
    nfk_pick_def whole = {.line_stride = sizeof(nfk_brain_line)};
    INIT_DEF(def, size, whole);
}

static nfk_status check_line(nfk_error *error, const nfk_brain_line *line, bool is_first) {
    bool is_node = line->type == NFK_LINE_NODE && line->depth == 0;
    bool is_parameter =
        line->type == NFK_LINE_PARAMETER && !is_first && !(line->word && strcmp(line->word, RESULT) == 0);
    if (is_node || is_parameter) return NFK_OK;
    return FAIL(error, NFK_INVALID, "a pick has only nodes of depth 0, each followed by its parameters");
}

static nfk_status compile_pick(nfk_world *world, Picker *picker, const nfk_pick_def *def) {
    static const nfk_brain_line frame[] = {NFK_BRAIN_NODE(0, "pick"), NFK_BRAIN_WORD("into", RESULT),
                                           NFK_BRAIN_VARIABLE(RESULT, "point", 0), NFK_BRAIN_STATE("pick"),
                                           NFK_BRAIN_START("pick")};
    Line lines[MAX_PICK_LINES + COUNT_OF(frame)];
    CompileContext context = {nf_memory_of(world), &picker->names, .error = nf_error_of(world)};
    uint32_t count = def->line_count + COUNT_OF(frame);
    for (uint32_t i = 0; i < count; i++) {
        bool is_given = i - LINES_BEFORE < def->line_count;
        nfk_brain_line line =
            is_given ? def->lines[i - LINES_BEFORE] : frame[i < LINES_BEFORE ? i : i - def->line_count];
        if (is_given) TRY(check_line(context.error, &line, i == LINES_BEFORE));
        line.depth = is_given;
        TRY(nf_take_line(world, &picker->names, line, &lines[i]));
    }
    TRY(nf_library_add(&picker->library, (BrainSource){lines[count - 1].name, lines, count}, &context));
    picker->node = picker->agent.nodes = picker->library.nodes.items;
    picker->step.names = &picker->names;
    return NFK_OK;
}

static nfk_status take_target(nfk_world *world, Picker *picker, nfk_value target) {
    BrainInstance *instance = &picker->instance;
    if (!target.is_set) return NFK_OK;
    instance->target = (nfk_agent){0};
    if (target.type == NFK_VALUE_AGENT) {
        uint32_t slot;
        TRY(nf_take_agent(world, target.agent, &slot));
        instance->target = target.agent;
        target.point = picker->context.entities->bodies.items[slot].pose.position;
    } else if (target.type == NFK_VALUE_POINT) {
        TRY(nf_take_point(nf_api(world), "the target", target.point, &target.point));
    } else {
        return FAIL(nf_error_of(world), NFK_INVALID, "the target must be an agent or a point");
    }
    instance->target_source = TARGET_GIVEN;
    instance->last_seen = whereabouts_of(point3_of(target.point));
    instance->has_seen = true;
    return NFK_OK;
}

// The picker starts zeroed, and must be closed whatever this returns.
static nfk_status open_picker(nfk_world *world, nfk_agent agent, const nfk_pick_def *def, Picker *picker) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    picker->context = nf_step_context(world);
    picker->step = nf_brain_step(world, &picker->context);
    picker->step.work = &picker->work;
    picker->agent = nf_any_agent_context(&picker->step, slot, &picker->instance, &picker->no_senses);
    if (!def) {
        picker->node = last_pick_of(&picker->agent);
        return NFK_OK;
    }
    nfk_pick_def whole = nfk_pick_defaults();
    TRY(TAKE_DEF(nf_error_of(world), def, &whole));
    TRY(nf_check_range(nf_error_of(world), "the number of a pick's lines", whole.line_count, 1, MAX_PICK_LINES));
    REQUIRE_GIVEN(nf_error_of(world), whole.lines);
    TRY(CHECK_STRIDE(nf_error_of(world), whole.lines, whole.line_stride));
    TRY(take_target(world, picker, whole.target));
    return compile_pick(world, picker, &whole);
}

static nfk_status close_picker(nfk_world *world, Picker *picker, nfk_status status) {
    nf_symbols_free(nf_memory_of(world), &picker->names);
    nf_library_free(nf_memory_of(world), &picker->library);
    return picker->context.out_of_memory ? FAIL_NO_MEMORY(nf_error_of(world)) : status;
}

static nfk_candidate candidate_out(const nfk_world *world, const Candidate *candidate) {
    nfk_agent agent = candidate->agent == NONE ? (nfk_agent){0} : handle_of(nf_entities_of(world), candidate->agent);
    return (nfk_candidate){point_out(nf_frame_of(world), candidate->position), agent, candidate->spot,
                           candidate->rejected_by ? 0 : candidate->score, candidate->rejected_by};
}

nfk_status nfk_agent_pick(nfk_world *world, nfk_agent agent, const nfk_pick_def *def, nfk_candidate *best,
                          uint32_t size) {
    REQUIRE_WORLD(world);
    REQUIRE_GIVEN(nf_error_of(world), def);
    TRY(CHECK_OUTPUT(nf_error_of(world), best, size));
    Picker picker = {0};
    Candidate winner;
    nfk_status status = open_picker(world, agent, def, &picker);
    if (status == NFK_OK && !nf_pick_best(&picker.agent, picker.node, &winner))
        status = FAIL(nf_error_of(world), NFK_NOT_FOUND, "no candidate passes");
    if (status == NFK_OK) *best = candidate_out(world, &winner);
    return close_picker(world, &picker, status);
}

nfk_status nfk_agent_get_candidates(nfk_world *world, nfk_agent agent, const nfk_pick_def *def,
                                    nfk_candidate *candidates, uint32_t capacity, uint32_t stride, uint32_t *count) {
    REQUIRE_WORLD(world);
    REQUIRE_GIVEN(nf_error_of(world), count);
    TRY(CHECK_STRIDE(nf_error_of(world), candidates, stride));
    Picker picker = {0};
    Candidate all[NFK_MAX_CANDIDATES];
    nfk_status status = open_picker(world, agent, def, &picker);
    *count = status == NFK_OK && picker.node ? nf_pick_all(&picker.agent, picker.node, all) : 0;
    for (uint32_t i = 0; candidates && i < *count && i < capacity; i++) candidates[i] = candidate_out(world, &all[i]);
    return close_picker(world, &picker, status);
}
