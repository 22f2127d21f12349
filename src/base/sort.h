// Sorting without comparisons or allocation.
#pragma once

#include <stdint.h>

// A stable radix sort by the upper 32 bits. `spare` has room for as many. Returns whichever holds the result.
const uint64_t *nf_sort_by_upper_half(uint64_t *entries, uint64_t *spare, uint32_t count);
