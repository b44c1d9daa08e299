#include "runner/module_cache.h"

#include "base/files.h"
#include "base/hash.h"

#include <sys/stat.h>
#include <time.h>

#define LARGEST_INPUT_LIST ((size_t)1 << 20)
#define DEEPEST_SUBFOLDER 3
#define KEEP_SUPERSEDED_SECONDS 3600

// An upgraded compiler has another size or date, which is much quicker to read than its bytes.
static void add_program(hash *key, const char *program) {
    g_autofree char *path = g_find_program_in_path(program);
    struct stat status;
    if (path && stat(path, &status) == 0) {
        hash_add(key, &status.st_size, sizeof status.st_size);
        hash_add(key, &status.st_mtime, sizeof status.st_mtime);
    }
}

// A new file can hide one later on the include path, or answer a __has_include, though no file that
// nvcc read has changed. Pages, pictures and editors' backups are left out.
static void add_names(hash *key, const char *folder, int depth) {
    AUTO_LIST string_list names = dir_names(folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (strchr(".#", *name) || g_str_has_suffix(name, "~") || g_str_has_suffix(name, ".md") ||
            g_str_has_suffix(name, ".svg"))
            continue;
        hash_add_text(key, name);
        g_autofree char *inner = g_build_filename(folder, name, NULL);
        if (depth > 0 && dir_exists(inner))
            add_names(key, inner, depth - 1);
    }
    hash_add_text(key, NULL);
}

char *module_cache_slot(const module_options *options, const string_list *command,
                        const char *more_flags) {
    hash key = {0};
    for (size_t i = 0; i < command->count; i++)
        hash_add_text(&key, command->items[i]);
    hash_add_text(&key, more_flags);
    static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",
                                            "CPATH", "CPLUS_INCLUDE_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        hash_add_text(&key, getenv(variables[i]));
    g_autofree char *checkout = g_get_current_dir(); // a module names its files by whole paths
    hash_add_text(&key, checkout);
    for (size_t i = 0; i < options->include_dirs.count; i++) {
        const char *folder = options->include_dirs.items[i];
        add_names(&key, folder, text_equal(folder, "common") ? 0 : DEEPEST_SUBFOLDER);
    }
    add_program(&key, options->nvcc);
    add_program(&key, "g++");
    return g_strdup_printf("%s/modules/%s", options->cache_dir, key.digits);
}

static char *entry_for(const char *slot, const string_list *inputs) {
    hash key = {0};
    for (size_t i = 0; i < inputs->count; i++) {
        const char *path = inputs->items[i];
        hash_add_text(&key, path);
        hash_add_file(&key, path);
        // A header looks beside itself first, and this one may lie off the include path.
        g_autofree char *folder = g_path_get_dirname(path);
        if (strstr(path, "../") && !strstr(path, "/bin/../"))
            add_names(&key, folder, 0);
    }
    return g_strdup_printf("%s/%s", slot, key.digits);
}

char *module_cache_find(const char *slot) {
    g_autofree char *list_path = g_strdup_printf("%s/inputs", slot);
    g_autofree char *list = file_read(list_path, LARGEST_INPUT_LIST, NULL);
    if (!list)
        return NULL;
    AUTO_LIST string_list inputs = text_lines(list);
    g_autofree char *entry = entry_for(slot, &inputs);
    return dir_exists(entry) ? g_strdup(entry) : NULL;
}

string_list module_cache_inputs(const char *entry) {
    g_autofree char *list_path = g_strdup_printf("%s/../inputs", entry);
    g_autofree char *list = file_read(list_path, LARGEST_INPUT_LIST, NULL);
    return text_lines(list ? list : "");
}

// By the time of the last status change, which no editor or archive can set back.
static double change_time(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return (double)status.st_ctim.tv_sec + (double)status.st_ctim.tv_nsec * 1e-9;
}

// Both ends of the window come from files, so a network disk's skewed clock can't stall a build.
static bool changed_between(const string_list *inputs, double start, double end) {
    for (size_t i = 0; i < inputs->count; i++) {
        const double changed = change_time(inputs->items[i]);
        if (changed > start && changed <= end)
            return true;
    }
    return false;
}

// Every save adds an entry. The recent ones stay, for an undo and for runs that still use them.
static void prune(const char *slot) {
    AUTO_LIST string_list names = dir_names(slot);
    for (size_t i = 0; i < names.count; i++) {
        g_autofree char *entry = g_strdup_printf("%s/%s", slot, names.items[i]);
        struct stat status;
        if (stat(entry, &status) != 0 || !S_ISDIR(status.st_mode) ||
            time(NULL) - status.st_mtime < KEEP_SUPERSEDED_SECONDS)
            continue;
        // Renamed first, so that nobody finds half an entry.
        g_autofree char *doomed = g_strdup_printf("%s.old", entry);
        if (rename(entry, doomed) == 0)
            dir_remove(doomed);
    }
}

char *module_cache_store(const char *slot, const char *folder, const string_list *inputs,
                         const char *started) {
    g_autofree char *entry = entry_for(slot, inputs);
    g_autofree char *list_path = g_strdup_printf("%s/inputs", slot);
    g_autofree char *list = list_join(inputs, "\n");
    if (!file_write_text(list_path, list))
        return NULL;
    if (changed_between(inputs, change_time(started), change_time(list_path))) {
        errno = EAGAIN;
        return NULL;
    }
    prune(slot);
    // If another run got there first, its entry is as good as ours.
    return rename(folder, entry) == 0 || dir_exists(entry) ? g_strdup(entry) : NULL;
}

// rule = target " : " path { " \" newline spaces path }
string_list dependency_file_parse(const char *text) {
    const char *colon = strstr(text, " : ");
    g_autoptr(GRegex) continuation = g_regex_new(" \\\\\n[ \t]*", G_REGEX_RAW, 0, NULL);
    g_autofree char *lines = g_regex_replace_literal(
        continuation, colon ? colon + strlen(" : ") : "", -1, 0, "\n", 0, NULL);
    g_autoptr(GString) paths = g_string_new(lines);
    g_string_replace(paths, "\\ ", " ", 0); // the one escape that nvcc writes
    return text_split(paths->str, "\n");
}
