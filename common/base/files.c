#include "base/files.h"

#include <ftw.h>
#include <sys/stat.h>

#define OPEN_FOLDERS_WHILE_REMOVING 16

bool file_exists(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool dir_exists(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

// Anything but a regular file is refused unopened, since a named pipe would wait for a writer.
char *file_read(const char *path, size_t limit, size_t *size) {
    struct stat status;
    char *bytes = NULL;
    if (stat(path, &status) != 0)
        return NULL;
    if (!S_ISREG(status.st_mode) || (size_t)status.st_size > limit)
        errno = S_ISREG(status.st_mode) ? EFBIG : S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    else
        g_file_get_contents(path, &bytes, size, NULL);
    return bytes;
}

// Anything but a regular file is refused, since root could replace even /dev/null.
bool file_write(const char *path, const void *bytes, size_t size) {
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !file_exists(path)) {
        errno = dir_exists(path) ? EISDIR : EINVAL;
        return false;
    }
    g_autofree char *parent = g_path_get_dirname(path);
    const GFileSetContentsFlags whole_or_not =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    return dir_make(parent) &&
           g_file_set_contents_full(path, bytes, (gssize)size, whole_or_not, 0666, NULL);
}

bool file_write_text(const char *path, const char *text) {
    return file_write(path, text, strlen(text));
}

bool save_text(const char *path, const char *text) {
    return file_write_text(path, text) || complain("can't write %s: %s", path, strerror(errno));
}

bool file_copy(const char *from, const char *to) {
    size_t size = 0;
    g_autofree char *bytes = file_read(from, SIZE_MAX, &size);
    return bytes && file_write(to, bytes, size);
}

bool dir_make(const char *path) {
    return g_mkdir_with_parents(path, 0777) == 0;
}

char *dir_make_scratch(const char *parent) {
    g_autofree char *pattern = g_strdup_printf("%s/XXXXXX", parent);
    return dir_make(parent) && g_mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

bool dir_remove(const char *path) {
    return nftw(path, remove_entry, OPEN_FOLDERS_WHILE_REMOVING, FTW_DEPTH | FTW_PHYS) == 0 ||
           errno == ENOENT;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

string_list dir_names(const char *path) {
    string_list names = {0};
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        list_add(&names, name);
    if (names.items)
        qsort(names.items, names.count, sizeof *names.items, by_name);
    return names;
}

const char *path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *paths_made_relative(const char *text) {
    g_autofree char *here = realpath(".", NULL);
    g_autofree char *literal = g_regex_escape_string(here ? here : "/", -1);
    g_autofree char *pattern = g_strdup_printf("(?<![^ \n\t(\"'])%s/", literal);
    g_autoptr(GRegex) at_word_start = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(at_word_start, text, -1, 0, "", 0, NULL);
}
