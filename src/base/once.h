// Work that the first thread to need it does, while the others wait. A zeroed one is ready.
//
//     if (once_begin(&once)) {
//         ...
//         once_end(&once);
//     }
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    pthread_mutex_t lock;
    bool done;
} Once;

// Whether the caller is to do the work.
static inline bool once_begin(Once *once)
{
    if (__atomic_load_n(&once->done, __ATOMIC_ACQUIRE))
        return false;
    pthread_mutex_lock(&once->lock);
    if (!once->done)
        return true;
    pthread_mutex_unlock(&once->lock);
    return false;
}

static inline void once_end(Once *once)
{
    __atomic_store_n(&once->done, true, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&once->lock);
}
