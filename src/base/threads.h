// What the pool needs of the system's threads. An Alarm is a lock with a condition variable.
#pragma once

#include <stdbool.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef HANDLE Thread;
typedef DWORD ThreadResult;
#define THREAD_CALL WINAPI
#define THREAD_DONE 0

typedef struct {
    SRWLOCK lock;
    CONDITION_VARIABLE ring;
} Alarm;

static inline bool start_thread(Thread *thread, LPTHREAD_START_ROUTINE work, void *context) {
    *thread = CreateThread(NULL, 0, work, context, 0, NULL);
    return *thread != NULL;
}

static inline void join_thread(Thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static inline void yield_thread(void) {
    SwitchToThread();
}

static inline void open_alarm(Alarm *alarm) {
    InitializeSRWLock(&alarm->lock);
    InitializeConditionVariable(&alarm->ring);
}

static inline void close_alarm(Alarm *alarm) {
    (void)alarm; // neither part holds a resource
}

static inline void lock_alarm(Alarm *alarm) {
    AcquireSRWLockExclusive(&alarm->lock);
}

static inline void unlock_alarm(Alarm *alarm) {
    ReleaseSRWLockExclusive(&alarm->lock);
}

static inline void sleep_until_alarm(Alarm *alarm) {
    SleepConditionVariableSRW(&alarm->ring, &alarm->lock, INFINITE, 0);
}

static inline void ring_alarm(Alarm *alarm) {
    WakeAllConditionVariable(&alarm->ring);
}

#else

#include <pthread.h>
#include <sched.h>

typedef pthread_t Thread;
typedef void *ThreadResult;
#define THREAD_CALL
#define THREAD_DONE NULL

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t ring;
} Alarm;

static inline bool start_thread(Thread *thread, void *(*work)(void *), void *context) {
    return pthread_create(thread, NULL, work, context) == 0;
}

static inline void join_thread(Thread thread) {
    pthread_join(thread, NULL);
}

static inline void yield_thread(void) {
    sched_yield();
}

static inline void open_alarm(Alarm *alarm) {
    pthread_mutex_init(&alarm->lock, NULL);
    pthread_cond_init(&alarm->ring, NULL);
}

static inline void close_alarm(Alarm *alarm) {
    pthread_cond_destroy(&alarm->ring);
    pthread_mutex_destroy(&alarm->lock);
}

static inline void lock_alarm(Alarm *alarm) {
    pthread_mutex_lock(&alarm->lock);
}

static inline void unlock_alarm(Alarm *alarm) {
    pthread_mutex_unlock(&alarm->lock);
}

static inline void sleep_until_alarm(Alarm *alarm) {
    pthread_cond_wait(&alarm->ring, &alarm->lock);
}

static inline void ring_alarm(Alarm *alarm) {
    pthread_cond_broadcast(&alarm->ring);
}

#endif
