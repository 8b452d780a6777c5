// Uses more locks and files than a page lists.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>

int main(void)
{
    static pthread_mutex_t locks[1001];
    for (int i = 0; i < 1001; i++) {
        char path[32];
        snprintf(path, sizeof path, "missing-%d", i);
        open(path, O_RDONLY);
        pthread_mutex_lock(&locks[i]);
    }
    return 0;
}
