// The built-in job system. It is the only file that needs threads, and the rest of the library never calls it.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "navfolk/tasks.h"

// A step's phases follow each other within microseconds, less than it takes to wake a thread, so a worker looks for
// the next one this many times before it sleeps.
#define LOOKS_BEFORE_SLEEP 2000

struct nfk_pool {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    nfk_task *task;
    void *data;
    atomic_int unclaimed; // claiming counts it down; the job above is written before it rises
    atomic_int unfinished;
    atomic_bool closing;
    uint32_t worker_count;
    pthread_t workers[];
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
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    while (is_idle(pool)) pthread_cond_wait(&pool->wake, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void *work(void *context) {
    nfk_pool *pool = context;
    while (!atomic_load(&pool->closing)) {
        run_what_is_left(pool);
        wait_for_work(pool);
    }
    return NULL;
}

static void wake_workers(nfk_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
}

static void run(void *context, nfk_task *task, void *data, uint32_t count) {
    nfk_pool *pool = context;
    pool->task = task;
    pool->data = data;
    atomic_store(&pool->unfinished, (int)count);
    atomic_store(&pool->unclaimed, (int)count);
    wake_workers(pool);
    run_what_is_left(pool);
    while (atomic_load(&pool->unfinished) > 0) sched_yield();
}

nfk_pool *nfk_pool_create(uint32_t threads) {
    if (threads < 1 || threads > NFK_MAX_THREADS) return NULL;
    nfk_pool *pool = calloc(1, sizeof *pool + (threads - 1) * sizeof *pool->workers);
    if (!pool) return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    for (; pool->worker_count < threads - 1; pool->worker_count++) {
        if (pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) != 0) {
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
    for (uint32_t i = 0; i < pool->worker_count; i++) pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

nfk_tasks nfk_pool_tasks(nfk_pool *pool) {
    return (nfk_tasks){.run = pool && pool->worker_count ? run : NULL, .context = pool};
}
