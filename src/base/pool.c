// The built-in job system. It is the only file that needs threads, and the rest of the library never calls it.
#include <stdlib.h>

#include "navfolk/tasks.h"

#ifdef NFK_NO_THREADS

struct nfk_pool {
    char unused; // C has no empty structs
};

nfk_pool *nfk_pool_create(uint32_t threads) {
    return threads == 1 ? calloc(1, sizeof(nfk_pool)) : NULL;
}

void nfk_pool_destroy(nfk_pool *pool) {
    free(pool);
}

nfk_tasks nfk_pool_tasks(nfk_pool *pool) {
    return (nfk_tasks){.context = pool};
}

#else

#include <stdatomic.h>

#include "base/threads.h"

// A step's phases follow each other within microseconds, less than it takes to wake a thread, so a worker looks for
// the next one this many times before it sleeps.
#define LOOKS_BEFORE_SLEEP 2000

struct nfk_pool {
    Alarm alarm;
    nfk_task *task;
    void *data;
    atomic_int unclaimed; // claiming counts it down; the job above is written before it rises
    atomic_int unfinished;
    atomic_bool closing;
    uint32_t worker_count;
    Thread workers[];
};

static void run_what_is_left(nfk_pool *pool) {
    int left = atomic_load(&pool->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) continue;
        pool->task(pool->data, (uint32_t)left - 1);
        atomic_fetch_sub(&pool->unfinished, 1);
        left = atomic_load(&pool->unclaimed);
    }
}

static bool is_idle(nfk_pool *pool) {
    return atomic_load(&pool->unclaimed) == 0 && !atomic_load(&pool->closing);
}

static void wait_for_work(nfk_pool *pool) {
    for (int look = 0; look < LOOKS_BEFORE_SLEEP; look++) {
        if (!is_idle(pool)) return;
        yield_thread();
    }
    lock_alarm(&pool->alarm);
    while (is_idle(pool)) sleep_until_alarm(&pool->alarm);
    unlock_alarm(&pool->alarm);
}

static ThreadResult THREAD_CALL work(void *context) {
    nfk_pool *pool = context;
    while (!atomic_load(&pool->closing)) {
        run_what_is_left(pool);
        wait_for_work(pool);
    }
    return THREAD_DONE;
}

static void wake_workers(nfk_pool *pool) {
    lock_alarm(&pool->alarm);
    ring_alarm(&pool->alarm);
    unlock_alarm(&pool->alarm);
}

static void run(void *context, nfk_task *task, void *data, uint32_t count) {
    nfk_pool *pool = context;
    pool->task = task;
    pool->data = data;
    atomic_store(&pool->unfinished, (int)count);
    atomic_store(&pool->unclaimed, (int)count);
    wake_workers(pool);
    run_what_is_left(pool);
    while (atomic_load(&pool->unfinished) > 0) yield_thread();
}

nfk_pool *nfk_pool_create(uint32_t threads) {
    if (threads < 1 || threads > NFK_MAX_THREADS) return NULL;
    nfk_pool *pool = calloc(1, sizeof *pool + (threads - 1) * sizeof *pool->workers);
    if (!pool) return NULL;
    open_alarm(&pool->alarm);
    for (; pool->worker_count < threads - 1; pool->worker_count++) {
        if (!start_thread(&pool->workers[pool->worker_count], work, pool)) {
            nfk_pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void nfk_pool_destroy(nfk_pool *pool) {
    if (!pool) return;
    atomic_store(&pool->closing, true);
    wake_workers(pool);
    for (uint32_t i = 0; i < pool->worker_count; i++) join_thread(pool->workers[i]);
    close_alarm(&pool->alarm);
    free(pool);
}

nfk_tasks nfk_pool_tasks(nfk_pool *pool) {
    return (nfk_tasks){.run = pool && pool->worker_count ? run : NULL, .context = pool};
}

#endif
