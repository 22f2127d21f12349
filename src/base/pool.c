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

// A thread starts on the same part of every job, whose agents are then still in its cache, and ends by helping others.
typedef struct {
    nfk_pool *pool;
    Thread thread;        // none for the caller's, which is the first
    uint32_t first;       // of its tasks
    atomic_int unclaimed; // claiming counts it down; `first` and the job are written before it rises
} Share;

struct nfk_pool {
    Alarm alarm;
    nfk_task *task;
    void *data;
    atomic_int unfinished;
    atomic_bool closing;
    uint32_t share_count, worker_count;
    Share shares[];
};

static void run_share(nfk_pool *pool, Share *share) {
    int left = atomic_load(&share->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&share->unclaimed, &left, left - 1)) continue;
        pool->task(pool->data, share->first + (uint32_t)left - 1);
        atomic_fetch_sub(&pool->unfinished, 1);
        left = atomic_load(&share->unclaimed);
    }
}

static void run_what_is_left(nfk_pool *pool, uint32_t own) {
    for (uint32_t i = 0; i < pool->share_count; i++) run_share(pool, &pool->shares[(own + i) % pool->share_count]);
}

static bool is_idle(nfk_pool *pool) {
    for (uint32_t i = 0; i < pool->share_count; i++) {
        if (atomic_load(&pool->shares[i].unclaimed) > 0) return false;
    }
    return !atomic_load(&pool->closing);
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
    const Share *own = context;
    nfk_pool *pool = own->pool;
    while (!atomic_load(&pool->closing)) {
        run_what_is_left(pool, (uint32_t)(own - pool->shares));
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
    for (uint32_t i = 0, first = 0; i < pool->share_count; i++) {
        uint32_t size = (count - first) / (pool->share_count - i);
        pool->shares[i].first = first;
        atomic_store(&pool->shares[i].unclaimed, (int)size);
        first += size;
    }
    wake_workers(pool);
    run_what_is_left(pool, 0);
    while (atomic_load(&pool->unfinished) > 0) yield_thread();
}

nfk_pool *nfk_pool_create(uint32_t threads) {
    if (threads < 1 || threads > NFK_MAX_THREADS) return NULL;
    nfk_pool *pool = calloc(1, sizeof *pool + threads * sizeof *pool->shares);
    if (!pool) return NULL;
    open_alarm(&pool->alarm);
    pool->share_count = threads;
    for (; pool->worker_count < threads - 1; pool->worker_count++) {
        Share *share = &pool->shares[1 + pool->worker_count];
        share->pool = pool;
        if (!start_thread(&share->thread, work, share)) {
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
    for (uint32_t i = 0; i < pool->worker_count; i++) join_thread(pool->shares[1 + i].thread);
    close_alarm(&pool->alarm);
    free(pool);
}

nfk_tasks nfk_pool_tasks(nfk_pool *pool) {
    return (nfk_tasks){.run = pool && pool->worker_count ? run : NULL, .context = pool};
}

#endif
