// Loops whose ranges need scratch memory, or share a budget. Each thread that joins such a loop becomes a worker, and
// its index picks the scratch. The host's job system need not know: a worker is one of its tasks, which takes range
// after range. Workers are numbered as they start, so only as much scratch is touched as threads run at once.
//
// Which worker gets which range differs from run to run, so no result may depend on it.
#pragma once

#include "base/memory.h"
#include "base/tasks.h"

#define MAX_WORKERS 16
#define NO_BUDGET UINT64_MAX

// Returns the work that the range took.
typedef uint64_t WorkerTask(void *data, uint32_t worker, uint32_t begin, uint32_t end);

// Runs `task` over [0, count) in ranges of `grain`, which are the same on any number of threads. A range is sure to run
// if those before it took less than `budget` in all. Threads may run a few more, whose results must be thrown away.
void nf_parallel_work(const nfk_tasks *tasks, uint32_t count, uint32_t grain, uint64_t budget, WorkerTask *task,
                      void *data);

// Memory for workers' scratch. It is the world's, but refuses while it is locked, since the host's allocator may be
// called only on the calling thread. A range that is refused runs again there, with the same worker's scratch, which
// then grows. It must not move once it has been initialised.
typedef struct {
    Memory memory;
    const Memory *worlds;
    bool is_locked;
} WorkerMemory;

void nf_worker_memory_init(WorkerMemory *memory, const Memory *worlds);
