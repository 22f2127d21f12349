#include "sense/phases.h"

void nf_sense(SenseStep *step, bool host_casts_rays, uint64_t budget) {
    if (step->senses->observers.count == 0) {
        step->senses->noises.count = step->senses->unreached.count = 0;
        return;
    }
    step->listens = ARENA_TAKE(step->context->arena, uint8_t, step->context->entities->bodies.count);
    nf_sense_look(step, host_casts_rays);
    nf_sense_hear(step, budget);
    nf_arena_give_back(step->context->arena, step->listens);
}

uint64_t nf_sense_scratch_bytes(uint32_t slot_count) {
    return arena_bytes(slot_count, sizeof(uint8_t)) +
           larger(nf_look_scratch_bytes(slot_count), nf_hear_scratch_bytes(slot_count));
}

void nf_sense_scratch_init(const Memory *memory, SenseScratch *scratch) {
    *scratch = (SenseScratch){0};
    nf_worker_memory_init(&scratch->workers_memory, memory);
    for (int i = 0; i < MAX_WORKERS; i++)
        nf_path_query_init(&scratch->path_queries[i], &scratch->workers_memory.memory);
}

void nf_sense_scratch_free(const Memory *memory, SenseScratch *scratch) {
    for (int i = 0; i < MAX_WORKERS; i++) nf_path_query_free(&scratch->path_queries[i]);
    nf_spatial_free(memory, &scratch->of_interest);
}
