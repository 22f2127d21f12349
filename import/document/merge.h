// The keys of a map: none twice, and YAML's `<<` merges done.
#pragma once

#include "document/tree.h"

// Works on the keys and values in `items` from `first` on. A `<<` pair gives way to the pairs that it brings.
nfk_status nf_map_settle(const Source *source, List *items, size_t first);
