// Serves the requests that come through the FIFO `requests`, until SIGTERM. With an argument, a
// copy of another size than that dies of its first.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

unsigned long spin(void);

static volatile sig_atomic_t stops;

static void on_term(int number)
{
    stops = number;
}

__attribute__((noinline)) void start_up(void)
{
    close(creat("running", 0600));
}

__attribute__((noinline)) void serve(void)
{
    FILE *answers = fopen("answers", "w");
    fprintf(answers, "%lu\n", spin());
    fclose(answers);
}

int main(int argc, char **argv)
{
    struct stat self;
    stat("/proc/self/exe", &self);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_term}, NULL);
    int requests = open("requests", O_RDWR);
    start_up();
    for (char request; !stops && read(requests, &request, 1) == 1; serve())
        if (argc > 1 && self.st_size != strtol(argv[1], NULL, 10))
            abort();
    unlink("running");
}
