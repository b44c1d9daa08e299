#include "corpus.h"

#include "base/files.h"
#include "course/problem.h"
#include "runner/module.h"
#include "runner/settings.h"

#include <stdlib.h>
#include <string.h>

// The times are of this code, whatever has become of solutions/ since.
#define MEASURED_TREE "tests/kit/releases/format-1/solutions"
#define SCANS "tests/kit/estimate/scans"

recorded_card recorded_card_load(const char *name) {
    recorded_card loaded;
    g_autofree char *problem = profile_load(path_base_name(name), &loaded.card);
    g_autofree char *path = g_strdup_printf("tests/kit/estimate/measured/%s.csv", name);
    if ((problem && !complain("%s", problem)) || !results_read(path, &loaded.measured))
        exit(EXIT_FAILURE);
    return loaded;
}

static estimator *start(const profile *card, const char *tree, const lesson_info *lesson,
                        const char *source, const char *prefix) {
    g_autofree char *arch = g_strdup_printf("compute_%d", card->architecture);
    module_options options = module_options_for(lesson, tree, NULL, BACKEND_SIM, arch);
    list_add(&options.include_dirs, SCANS "/tuning"); // for the copies that are reshaped
    list_add(&options.include_dirs, SCANS "/held-out");
    built_module module = module_build(&options, source, "f32", NULL);
    if (module.status != MODULE_BUILT)
        exit(!complain("%s doesn't compile:\n%s", source, module.messages));
    estimator *started = estimator_start(card, module.path, prefix, DEFAULT_CACHE_DIR);
    module_free(&module);
    module_options_free(&options);
    return started;
}

// Writes a copy of the scan and returns its path. One that names no number has the headers'.
static char *reshape(const char *threads_and_name) {
    char *name = NULL;
    const long threads = strtol(threads_and_name, &name, 10);
    g_autofree char *original = g_strconcat(SCANS, name, ".cu", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(original, &text, NULL, NULL))
        exit(!complain("can't read %s", original));
    g_autoptr(GRegex) number =
        g_regex_new("(?:#define (?:BLOCKED_|STRIPED_)?THREADS | THREADS = )\\K\\d+", 0, 0, NULL);
    g_auto(GStrv) parts = g_regex_split_full(number, text, -1, 0, 0, 2, NULL);
    g_autofree char *copy = parts[1]
                                ? g_strdup_printf("%s%ld%s", parts[0], threads, parts[1])
                                : g_strdup_printf("#define BLOCKED_THREADS %ld\n%s", threads, text);
    char *path = g_strconcat("build/estimate/" RESHAPED, threads_and_name, ".cu", NULL);
    if (!save_text(path, copy))
        exit(EXIT_FAILURE);
    return path;
}

estimator *estimator_for(const profile *card, const char *name) {
    const bool is_current = g_str_has_prefix(name, CURRENT);
    const char *tree = is_current ? REFERENCE_TREE : MEASURED_TREE;
    name += is_current ? strlen(CURRENT) : 0;
    const lesson_info *last_scan = syllabus;
    for (const lesson_info *lesson = syllabus; lesson < syllabus + lesson_count; lesson++) {
        for (size_t i = 0; i < lesson->entry_count; i++) {
            const entry_info *entry = &lesson->entries[i];
            g_autofree char *row = entry_row_name(lesson, entry);
            if (text_equal(row, name))
                return start(card, tree, lesson, entry_module(lesson, entry), entry->name);
        }
        last_scan = lesson->against_cub ? lesson : last_scan;
    }
    if (g_str_has_prefix(name, "odd/"))
        return start(card, tree, last_scan, "tests/kit/estimate/odd_scans.cu",
                     name + strlen("odd/"));
    g_autofree char *scan = g_str_has_prefix(name, RESHAPED)
                                ? reshape(name + strlen(RESHAPED))
                                : g_strdup_printf(SCANS "/%s.cu", name);
    const char *source =
        text_equal(name, NAME_CUB) ? problem_named(SCAN_PROBLEM)->peers[0].file : scan;
    return start(card, tree, last_scan, source, OWN_PREFIX);
}
