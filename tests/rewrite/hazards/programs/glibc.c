// Goes through much of the C library. Also what rewritten copies of that are trained on.
#include "check.h"
#include <pthread.h>
#include <regex.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

FUNCTION int compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void format_and_sort(void)
{
    char *words[200];
    for (int i = 0; i < 200; i++)
        CHECK(asprintf(&words[i], "%03d %#x %.3e %-5s|", i * 37 % 200, i, i / 7.0, "ab") > 0);
    qsort(words, 200, sizeof *words, compare);
    for (int i = 0; i < 200; i++) {
        int rank, original;
        CHECK(sscanf(words[i], "%d %x", &rank, &original) == 2);
        CHECK(rank == i && original * 37 % 200 == i);
        free(words[i]);
    }
    CHECK(strtod("0x1.8p1", NULL) == 3 && strtod("1e-2", NULL) == 0.01);
}

// Every size and alignment has its own path through the assembly.
static void strings(void)
{
    static char from[1200], to[1200];
    for (size_t size = 1; size < 1100; size += 1 + size / 16) {
        char *text = from + size % 31;
        memset(text, 'a', size);
        strcpy(text + size - 1, "z");
        CHECK(mempcpy(to, text, size + 1) == to + size + 1 && strcmp(to, text) == 0);
        CHECK(strlen(text) == size && strchr(text, 'z') == text + size - 1);
        memmove(to + 1, to, size + 1);
        CHECK(memcmp(to + 1, text, size) == 0 && strncasecmp(to + 1, text, size) == 0);
        CHECK(strstr(text, "z") == strrchr(text, 'z') && strspn(text, "ab") == size - 1);
    }
    CHECK(wcslen(L"wide") == 4);
}

static void patterns_and_dates(void)
{
    regex_t pattern;
    regmatch_t matches[2];
    char date[32];
    CHECK(regcomp(&pattern, "^[a-z]+-([0-9]{2,})$", REG_EXTENDED) == 0);
    CHECK(regexec(&pattern, "item-123", 2, matches, 0) == 0 && matches[1].rm_so == 5);
    regfree(&pattern);
    strftime(date, sizeof date, "%F %a", gmtime(&(time_t){1000000000}));
    CHECK(strcmp(date, "2001-09-09 Sun") == 0);
}

static void *allocate_until_cancelled(void *unused)
{
    for (size_t size = 1; size < 1 << 20; size *= 3)
        free(realloc(calloc(size, 1), 2 * size));
    pause();
    return unused;
}

static sigjmp_buf recovery;

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static void threads_and_processes(void)
{
    pthread_t thread;
    void *result;
    int status;
    CHECK(pthread_create(&thread, NULL, allocate_until_cancelled, NULL) == 0);
    CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0);
    CHECK(result == PTHREAD_CANCELED);

    signal(SIGUSR1, recover);
    if (!sigsetjmp(recovery, 1)) {
        raise(SIGUSR1);
        abort();
    }

    if (fork() == 0)
        _exit(3);
    CHECK(wait(&status) > 0 && WEXITSTATUS(status) == 3);
    CHECK(WEXITSTATUS(system("exit 4")) == 4);
}

int main(void)
{
    format_and_sort();
    strings();
    patterns_and_dates();
    threads_and_processes();
    puts("ok");
}
