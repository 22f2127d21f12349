#include "base/workers.h"

#include <stdatomic.h>

typedef struct {
    WorkerTask *task;
    void *data;
    uint32_t count, grain, range_count;
    uint64_t budget;
    _Atomic uint32_t next_worker, next_range;
    _Atomic uint64_t spent;
} SharedLoop;

// Ranges are taken in order, and the budget is checked before one is taken. So all the work that stops a worker was
// done in ranges before those that are left.
static void take_ranges(SharedLoop *loop) {
    uint32_t worker = atomic_fetch_add(&loop->next_worker, 1);
    while (atomic_load(&loop->spent) < loop->budget) {
        uint32_t range = atomic_fetch_add(&loop->next_range, 1);
        if (range >= loop->range_count) return;
        uint32_t begin = range * loop->grain;
        uint32_t end = loop->count - begin < loop->grain ? loop->count : begin + loop->grain;
        atomic_fetch_add(&loop->spent, loop->task(loop->data, worker, begin, end));
    }
}

static void run_worker(void *data, uint32_t index) {
    (void)index;
    fenv_t hosts = enter_standard_math();
    take_ranges(data);
    leave_standard_math(&hosts);
}

void nf_parallel_work(const nfk_tasks *tasks, uint32_t count, uint32_t grain, uint64_t budget, WorkerTask *task,
                      void *data) {
    uint32_t range_count = (count + grain - 1) / grain;
    SharedLoop loop = {task, data, count, grain, range_count, .budget = budget};
    if (tasks->run && range_count > 1) {
        tasks->run(tasks->context, run_worker, &loop, range_count < MAX_WORKERS ? range_count : MAX_WORKERS);
    } else {
        take_ranges(&loop);
    }
}

static void *allocate_unless_locked(void *context, uint64_t bytes) {
    const WorkerMemory *memory = context;
    return memory->is_locked ? NULL : memory->worlds->allocate(memory->worlds->context, bytes);
}

static void release_to_world(void *context, void *block, uint64_t bytes) {
    const WorkerMemory *memory = context;
    NF_ASSERT(!memory->is_locked);
    memory->worlds->release(memory->worlds->context, block, bytes);
}

void nf_worker_memory_init(WorkerMemory *memory, const Memory *worlds) {
    *memory = (WorkerMemory){.memory = {allocate_unless_locked, release_to_world, memory}, .worlds = worlds};
}
