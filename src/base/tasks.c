#include "base/tasks.h"

typedef struct {
    RangeTask *task;
    void *data;
    uint32_t count, grain;
} Loop;

static void run_range(void *data, uint32_t index) {
    const Loop *loop = data;
    uint32_t begin = index * loop->grain;
    uint32_t end = loop->count - begin < loop->grain ? loop->count : begin + loop->grain;
    fenv_t hosts = enter_standard_math();
    loop->task(loop->data, begin, end);
    leave_standard_math(&hosts);
}

void nf_parallel_for(const nfk_tasks *tasks, uint32_t count, uint32_t grain, RangeTask *task, void *data) {
    if (!tasks->run || count <= grain) {
        task(data, 0, count);
        return;
    }
    Loop loop = {task, data, count, grain};
    tasks->run(tasks->context, run_range, &loop, (count + grain - 1) / grain);
}
