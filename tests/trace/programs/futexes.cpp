// Waits that pass through no function of pthreads.
#include <future>
#include <omp.h>
#include <pthread.h>
#include <thread>
#include <unistd.h>

__attribute__((noipa)) int wants_answer(std::future<int> &answer)
{
    return answer.get() + 1;
}

__attribute__((noipa)) void wants_turn(omp_lock_t *lock)
{
    omp_set_lock(lock);
    omp_unset_lock(lock);
    __asm__ volatile("");
}

int main()
{
    std::promise<int> promise;
    std::future<int> answer = promise.get_future();
    omp_lock_t lock;
    omp_init_lock(&lock);
    omp_set_lock(&lock);
    std::thread patient([&] {
        pthread_setname_np(pthread_self(), "patient");
        wants_answer(answer);
    });
    std::thread parallel([&] {
        pthread_setname_np(pthread_self(), "parallel");
        wants_turn(&lock);
    });
    usleep(600000);
    promise.set_value(1);
    omp_unset_lock(&lock);
    patient.join();
    parallel.join();
}
