#include "estimate/builds.h"

#include "base/files.h"
#include "base/jobs.h"
#include "judge/results/results.h"

static GArray *list_scans(const settings *given, const char *arch, bool with_steps) {
    GArray *scans = g_array_new(false, true, sizeof(built_scan));
    for (size_t i = 0; i < given->lessons.count; i++) {
        const lesson_info *lesson = given->lessons.items[i];
        const size_t earlier = scans->len;
        g_autofree char *solution = g_build_filename(REFERENCE_TREE, lesson->folder, NULL);
        for (const entry_info *entry = lesson->entries;
             entry < lesson->entries + lesson->entry_count; entry++) {
            if (!text_equal(entry->problem, lesson->problem) ||
                !(entry_is_own(entry) || (with_steps && entry->step)))
                continue;
            const char *source = entry_module(lesson, entry);
            const built_scan added = {
                entry_row_name(lesson, entry),
                lesson,
                entry,
                {source, module_options_for(lesson, given->from, given->with, BACKEND_SIM, arch)},
                {settings_choose_reference(given) || !dir_exists(solution) ? NULL : source,
                 module_options_for(lesson, REFERENCE_TREE, NULL, BACKEND_SIM, arch)}};
            g_array_append_val(scans, added);
        }
        if (with_steps && scans->len == earlier + 1)
            printf("%s has no steps, so STEPS=1 adds nothing to it.\n", lesson->heading);
    }
    return scans;
}

static void run_build(job *self) {
    build *wanted = self->context;
    if (wanted->source)
        wanted->module = module_build(&wanted->options, wanted->source,
                                      lesson_element(wanted->options.lesson), NULL);
}

// Steps share a module, so each waits for the one before and then finds it in the cache.
static void compile_scans(built_scan *scans, size_t count) {
    g_autofree job *jobs = g_new0(job, 2 * count);
    for (size_t i = 0; i < 2 * count; i++) {
        built_scan *each = &scans[i / 2];
        jobs[i].run = run_build;
        jobs[i].context = i % 2 ? &each->reference : &each->own;
        if (i >= 2 && each[-1].entry->step && each->entry->step)
            jobs[i].after = &jobs[i - 2];
    }
    jobs_run(jobs, 2 * count, 0);
}

static void free_scan(void *element) {
    built_scan *owned = element;
    g_free(owned->name);
    module_options_free(&owned->own.options);
    module_options_free(&owned->reference.options);
    module_free(&owned->own.module);
    module_free(&owned->reference.module);
}

GArray *build_scans(const settings *given, const char *arch, bool with_steps) {
    GArray *scans = list_scans(given, arch, with_steps);
    g_array_set_clear_func(scans, free_scan);
    compile_scans((built_scan *)scans->data, scans->len);
    return scans;
}
