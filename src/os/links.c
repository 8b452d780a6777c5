#include "os/links.h"

#include "os/file.h"
#include "os/folder.h"

#include <sys/stat.h>

enum {
    MAX_ENTRIES = 30000
};

typedef struct {
    const char *path;
    struct stat file;
    StringVec *links;
    size_t entries;
} Search;

static bool found_all(const Search *search)
{
    return search->links->count + 1 >= search->file.st_nlink;
}

static bool is_over(const Search *search)
{
    return found_all(search) || search->entries > MAX_ENTRIES;
}

// Goes into subfolders, except `searched`, unless that is NULL.
static void search_folder(Search *search, const char *folder, const char *searched)
{
    StringVec names = {0};
    if (!is_over(search))
        folder_list(folder, &names);
    for (size_t i = 0; i < names.count && !is_over(search); i++, search->entries++) {
        char *path = xformat("%s/%s", strcmp(folder, "/") == 0 ? "" : folder, names.items[i]);
        struct stat entry;
        if (lstat(path, &entry) == 0 && entry.st_dev == search->file.st_dev) {
            if (entry.st_ino == search->file.st_ino && strcmp(path, search->path) != 0)
                strings_add(search->links, path);
            else if (S_ISDIR(entry.st_mode) && searched && strcmp(path, searched) != 0)
                search_folder(search, path, searched);
        }
        free(path);
    }
    string_vec_free(&names);
}

static void search_program_folders(Search *search)
{
    StringVec folders = {0};
    split_search_path(getenv("PATH"), &folders);
    VEC_EACH (folder, &folders) {
        char *real = realpath(*folder, NULL);
        if (real)
            search_folder(search, real, NULL);
        free(real);
    }
    string_vec_free(&folders);
}

static void search_outwards(Search *search)
{
    char *searched = xstrdup(search->path);
    while (!is_over(search) && strcmp(searched, "/") != 0) {
        char *folder = path_folder(searched);
        search_folder(search, folder, searched);
        free(searched);
        searched = folder;
    }
    free(searched);
}

bool find_hard_links(const char *path, StringVec *links)
{
    Search search = {.path = path, .links = links};
    if (stat(path, &search.file) != 0)
        return false;
    char *folder = path_folder(path);
    search_folder(&search, folder, NULL);
    free(folder);
    search_program_folders(&search);
    search_outwards(&search);
    return found_all(&search);
}
