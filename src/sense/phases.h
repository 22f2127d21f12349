// The two halves of the senses' phase, and the bytes of the arena that each needs.
#pragma once

#include "sense/sense.h"

void nf_sense_look(const SenseStep *step, bool host_casts_rays);
uint64_t nf_look_scratch_bytes(uint32_t slot_count);

void nf_sense_hear(const SenseStep *step, uint64_t budget);
uint64_t nf_hear_scratch_bytes(uint32_t slot_count);
