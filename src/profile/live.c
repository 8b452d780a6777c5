#include "profile/live.h"

#include "os/file.h"
#include "os/new_file.h"
#include "profile/file.h"

static bool has_counts(const ProfileFile *file)
{
    const uint64_t *words = (const uint64_t *)file->counts;
    for (size_t i = 0; words && i < counts_size(&file->header) / sizeof *words; i++)
        if (words[i])
            return true;
    return false;
}

// A plan starts with the path of its program.
static Error *check_same_program(const char *path, Cursor old_plan, const Buffer *plan)
{
    const char *program = cursor_string(&old_plan);
    if (strcmp(path_name(program), path_name((const char *)plan->items)) == 0)
        return NULL;
    return error_new("%s: is the live profile of %s; choose another name, or remove it", path,
                     program);
}

static Error *write_new(const char *path, FileKind kind, const ProfileHeader *header,
                        const Buffer *plan, NewFile *file)
{
    TRY(new_file_open(path, kind, file_default_mode(), file));
    TRY(new_file_write(file, header, sizeof *header));
    TRY(new_file_write(file, plan->items, plan->count));
    TRY(new_file_reserve(file, counts_file_offset(header) + counts_size(header)));
    return new_file_commit(file);
}

static Error *create_over(const char *path, const ProfileFile *old, const ProfileHeader *header,
                          const Buffer *plan, EarlierCounts *earlier)
{
    bool is_same = old->counts && memcmp(&old->header, header, sizeof *header) == 0;
    *earlier = !has_counts(old) ? EARLIER_NONE : is_same ? EARLIER_KEPT : EARLIER_SET_ASIDE;
    if (is_same)
        return NULL;
    if (old->counts)
        TRY(check_same_program(path, old->plan, plan));
    // An empty one is not worth the place of an earlier PATH.old.
    FileKind kind = old->counts && *earlier == EARLIER_NONE ? FILE_ANY : FILE_LIVE_PROFILE;
    NewFile file;
    Error *error = write_new(path, kind, header, plan, &file);
    new_file_close(&file);
    return error;
}

Error *profile_create(const char *path, const ProfileHeader *header, const Buffer *plan,
                      EarlierCounts *earlier)
{
    MappedFile mapped = {0};
    ProfileFile old = {0};
    if (file_kind(path) == FILE_LIVE_PROFILE) {
        TRY(file_map(path, &mapped));
        error_destroy(profile_file_parse(path, mapped.data, mapped.size, &old));
    }
    Error *error = create_over(path, &old, header, plan, earlier);
    file_unmap(&mapped);
    return error;
}
