// The crowd's working memory, which is neither saved nor rolled back.
#include <string.h>

#include "base/prefetch.h"
#include "crowd/kernels.h"
#include "crowd/plan/plan.h"

// Moving has two lists of slots, one of sorted indices and of reviews. Taking turns and assigning detail need less.
uint64_t nf_crowd_scratch_bytes(uint32_t slot_count) {
    uint64_t list = arena_bytes((uint64_t)slot_count + WIDEST_LANES, sizeof(uint32_t));
    uint64_t sorting = list + nf_spatial_scratch_bytes(slot_count);
    uint64_t moving = 4 * list + arena_bytes(slot_count, sizeof(bool));
    return larger(larger(sorting, moving),
                  larger(nf_crowd_plan_scratch_bytes(slot_count), nf_crowd_resolve_scratch_bytes(slot_count)));
}

void nf_crowd_scratch_init(const Memory *memory, CrowdScratch *scratch) {
    nf_path_query_init(&scratch->path_query, memory);
    nf_worker_memory_init(&scratch->planners_memory, memory);
    for (int i = 0; i < MAX_WORKERS; i++) nf_planner_init(&scratch->planners[i], &scratch->planners_memory.memory);
    scratch->kernels = widest_kernels();
    scratch->cruises = true;
}

// The storage has one input to spare. When it moves, its first cache line may start elsewhere in it.
static bool reserve_inputs(const Memory *memory, AvoidanceBuffers *buffers, uint32_t slot_count) {
    uint32_t count = buffers->input_storage.count;
    if (slot_count < count) return true;
    size_t lead = count ? (size_t)((char *)buffers->inputs - (char *)buffers->input_storage.items) : 0;
    if (!ARRAY_RESIZE(memory, &buffers->input_storage, slot_count + 1)) return false;
    char *former = (char *)buffers->input_storage.items + lead;
    buffers->inputs = start_of_line(buffers->input_storage.items);
    if (count > 0 && (char *)buffers->inputs != former)
        memmove(buffers->inputs, former, (count - 1) * sizeof(AvoidanceInput));
    return true;
}

bool nf_crowd_scratch_reserve(const Memory *memory, CrowdScratch *scratch, uint32_t slot_count) {
    return ARRAY_RESIZE(memory, &scratch->avoidance.clearings, slot_count) &&
           reserve_inputs(memory, &scratch->avoidance, slot_count);
}

bool nf_crowd_prepare_planning(nfk_world *world) {
    CrowdStep step = nf_crowd_step(world);
    if (step.scratch->has_coarse_graph) return true;
    fenv_t hosts = enter_standard_math();
    step.scratch->has_coarse_graph = nf_coarse_prepare(step.context.memory, step.meshes);
    leave_standard_math(&hosts);
    return step.scratch->has_coarse_graph;
}

void nf_crowd_scratch_free(const Memory *memory, CrowdScratch *scratch) {
    ARRAY_FREE(memory, &scratch->avoidance.clearings);
    ARRAY_FREE(memory, &scratch->avoidance.input_storage);
    ARRAY_FREE(memory, &scratch->approaches);
    ARRAY_FREE(memory, &scratch->tracks);
    ARRAY_FREE(memory, &scratch->tracks_near);
    nf_reservations_free(memory, &scratch->reservations);
    nf_path_query_free(&scratch->path_query);
    for (int i = 0; i < MAX_WORKERS; i++) nf_planner_free(&scratch->planners[i]);
}

void nf_crowd_forget_search(CrowdScratch *scratch) {
    scratch->search_is_current = false;
}

void nf_crowd_forget_meshes(CrowdScratch *scratch) {
    scratch->avoidance.clearings.count = 0;
    scratch->has_coarse_graph = false;
    nf_crowd_forget_search(scratch);
}
