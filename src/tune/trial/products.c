#include "tune/trial/products.h"

#include "base/map.h"
#include "os/folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_ENTRIES = 50000,  // looked at
    MAX_PRODUCTS = 5000,
    MAX_FILE_SIZE = 1 << 30,
    CHUNK_SIZE = 1 << 16,
};

static bool is_before(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

// Files are stamped by the coarse clock, which lags by up to a tick.
struct timespec products_start_time(void)
{
    struct timespec start;
    struct timespec coarse;
    clock_gettime(CLOCK_REALTIME, &start);
    for (int naps = 0; naps < 50; naps++) {
        clock_gettime(CLOCK_REALTIME_COARSE, &coarse);
        if (!is_before(coarse, start))
            break;
        usleep(1000);
    }
    return start;
}

// Read rather than mapped: the file is not ours, and may shrink.
void products_add_stream(Products *products, const char *name, int fd)
{
    Hash hash = {0};
    uint8_t *chunk = xcalloc(1, sizeof hash + CHUNK_SIZE);
    off_t at = 0;
    for (ssize_t size; (size = pread(fd, chunk + sizeof hash, CHUNK_SIZE, at)) > 0; at += size) {
        memcpy(chunk, &hash, sizeof hash);
        hash = hash_bytes(chunk, sizeof hash + (size_t)size);
    }
    free(chunk);
    VEC_PUSH(products, (Product){xstrdup(name), hash});
}

static void add_if_written(Products *products, const char *path, struct timespec start)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || is_before(status.st_ctim, start))
        return;
    if (status.st_size > MAX_FILE_SIZE || products->count >= MAX_PRODUCTS ||
        products_find(products, path))
        return;
    // Files of /proc seem empty and new, and reading one may block.
    if (status.st_size == 0) {
        VEC_PUSH(products, (Product){xstrdup(path), {{0}}});
        return;
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0) {
        products_add_stream(products, path, fd);
        close(fd);
    }
}

// A word may be a path, end in one (-oFILE, --out=FILE), or be a script for a shell.
static void add_named(Products *products, const char *word, struct timespec start)
{
    add_if_written(products, word, start);
    char *copy = xstrdup(word);
    char *rest = copy;
    for (const char *part; (part = strsep(&rest, " \t\n=<>|;&'\"()"));)
        add_if_written(products, part[0] == '-' && part[1] ? part + 2 : part, start);
    free(copy);
}

// It stays on one file system, but for where a link leads.
static bool is_new_folder(const char *path, const struct stat *own, dev_t here, Map *seen)
{
    struct stat status;
    bool hidden = path[0] == '.' || strstr(path, "/.");
    if (hidden || stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    bool is_mounted =
        S_ISDIR(own->st_mode) && !map_find(seen, ~(uint64_t)status.st_dev) && status.st_dev != here;
    if (!is_mounted)
        *map_at(seen, ~(uint64_t)status.st_dev) = true;
    return !is_mounted && !(*map_at(seen, status.st_ino + ((uint64_t)status.st_dev << 40)))++;
}

// Breadth first, so that in a huge tree it is the deepest files that go unseen.
static void add_nearby(Products *products, struct timespec start)
{
    struct stat here;
    if (stat(".", &here) != 0)
        return;
    Map seen = {0};
    *map_at(&seen, here.st_ino + ((uint64_t)here.st_dev << 40)) = true;
    StringVec paths = {0};
    folder_list(".", &paths);
    for (size_t i = 0; i < MIN(paths.count, MAX_ENTRIES); i++) {
        const char *path = paths.items[i];
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        StringVec names = {0};
        if (S_ISREG(status.st_mode))
            add_if_written(products, path, start);
        else if (paths.count < MAX_ENTRIES && is_new_folder(path, &status, here.st_dev, &seen))
            folder_list(path, &names);
        VEC_EACH (name, &names)
            VEC_PUSH(&paths, xformat("%s/%s", path, *name));
        string_vec_free(&names);
    }
    string_vec_free(&paths);
    map_deinit(&seen);
}

void products_add_written(Products *products, char *const *argv, struct timespec start)
{
    for (; *argv; argv++)
        add_named(products, *argv, start);
    add_nearby(products, start);
}

void products_add_rewritten(Products *products, const Products *known, struct timespec start)
{
    VEC_EACH (product, known)
        add_if_written(products, product->name, start);
}

const Product *products_find(const Products *products, const char *name)
{
    VEC_EACH (product, products)
        if (strcmp(product->name, name) == 0)
            return product;
    return NULL;
}

void products_deinit(Products *products)
{
    VEC_EACH (product, products)
        free(product->name);
    VEC_FREE(products);
}
