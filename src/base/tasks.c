#include "base/tasks.h"

#define END_OF_RUN UINT32_MAX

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

typedef struct {
    SelectTask *task;
    void *data;
    uint32_t *kept;
} Selection;

static void select_in_range(void *data, uint32_t begin, uint32_t end) {
    const Selection *selection = data;
    uint32_t after = begin + selection->task(selection->data, begin, end, &selection->kept[begin]);
    if (after < end) selection->kept[after] = END_OF_RUN;
}

uint32_t nf_parallel_select(const nfk_tasks *tasks, uint32_t count, uint32_t grain, SelectTask *task, void *data,
                            uint32_t *kept) {
    if (!tasks->run || count <= grain) return task(data, 0, count, kept);
    nf_parallel_for(tasks, count, grain, select_in_range, &(Selection){task, data, kept});
    uint32_t length = 0;
    for (uint32_t begin = 0; begin < count; begin += grain) {
        uint32_t end = count - begin < grain ? count : begin + grain;
        for (uint32_t i = begin; i < end && kept[i] != END_OF_RUN; i++) kept[length++] = kept[i];
    }
    return length;
}
