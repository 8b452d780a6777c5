// Given a user's number, it fails unless it runs as that user, with the settings of image.sh.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

unsigned long spin(void);

int main(int argc, char **argv)
{
    const char *greeting = getenv("GREETING");
    if (argc > 1 && (getuid() != strtoul(argv[1], NULL, 10) || getenv("UNWANTED") || !greeting ||
                     strcmp(greeting, "a b") != 0 || access("twin", F_OK) != 0 ||
                     !fopen("litter", "w") || !fopen("/dev/stdout", "a")))
        return 3;
    printf("%lu\n", spin());
}
