#include "estimate/lessons.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/jobs.h"
#include "estimate/recorded.h"
#include "estimate/report.h"
#include "estimate/wording.h"
#include "judge/results/results.h"
#include "runner/module.h"
#include "runner/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HISTORY_DIR "build/estimate/history"
#define NOTABLE_GAP 0.05 // the logarithm of a ratio of times

typedef struct {
    const char *source; // NULL if there is nothing to build
    module_options options;
    built_module module;
} build;

typedef struct {
    char *name;
    const lesson_info *lesson;
    const entry_info *entry;
    build own, reference;
} subject;

typedef struct {
    const profile *card;
    const size_list *sizes;
    char *arch, *history_path;
    char *tree_variables; // as a command's variables, each after a space
    results run, history; // the history has each scan's last run
    results reference;    // at the sizes where the scan has a time
    size_t failures;
} session;

// ---- Compiling ----

static GArray *list_subjects(const settings *given, const char *arch) {
    GArray *subjects = g_array_new(false, true, sizeof(subject));
    const bool with_steps = text_equal(variable_or("STEPS", "0"), "1");
    for (size_t i = 0; i < given->lessons.count; i++) {
        const lesson_info *lesson = given->lessons.items[i];
        const size_t earlier = subjects->len;
        g_autofree char *solution = g_build_filename(REFERENCE_TREE, lesson->folder, NULL);
        for (const entry_info *entry = lesson->entries;
             entry < lesson->entries + lesson->entry_count; entry++) {
            if (!text_equal(entry->problem, lesson->problem) ||
                !(entry_is_own(entry) || (with_steps && entry->step)))
                continue;
            const char *source = entry_module(lesson, entry);
            const subject added = {
                entry_row_name(lesson, entry),
                lesson,
                entry,
                {source, module_options_for(lesson, given->from, given->with, BACKEND_SIM, arch)},
                {settings_choose_reference(given) || !dir_exists(solution) ? NULL : source,
                 module_options_for(lesson, REFERENCE_TREE, NULL, BACKEND_SIM, arch)}};
            g_array_append_val(subjects, added);
        }
        if (with_steps && subjects->len == earlier + 1)
            printf("%s has no steps, so STEPS=1 adds nothing to it.\n", lesson->heading);
    }
    return subjects;
}

static void run_build(job *self) {
    build *wanted = self->context;
    if (wanted->source)
        wanted->module = module_build(&wanted->options, wanted->source,
                                      lesson_element(wanted->options.lesson), NULL);
}

// Steps share a module, so each waits for the one before and then finds it in the cache.
static void compile_subjects(subject *subjects, size_t count) {
    g_autofree job *jobs = g_new0(job, 2 * count);
    for (size_t i = 0; i < 2 * count; i++) {
        subject *each = &subjects[i / 2];
        jobs[i].run = run_build;
        jobs[i].context = i % 2 ? &each->reference : &each->own;
        if (i >= 2 && each[-1].entry->step && each->entry->step)
            jobs[i].after = &jobs[i - 2];
    }
    jobs_run(jobs, 2 * count, 0);
}

static void free_subject(subject *owned) {
    g_free(owned->name);
    module_options_free(&owned->own.options);
    module_options_free(&owned->reference.options);
    module_free(&owned->own.module);
    module_free(&owned->reference.module);
}

// ---- Estimating ----

static timing time_of(double us, const scan_estimate *made) {
    return (timing){us, us, us, 1, made->bytes_per_element};
}

static void add_time(results *run, const char *name, size_t n, timing time) {
    timing *known = (timing *)results_find(run, name, n);
    if (known)
        *known = time;
    else
        results_add(run, name, n, time);
}

static estimator *start_model(const session *s, const subject *scan, const build *code) {
    return estimator_start_on(scan->entry->problem, s->card, code->module.path, scan->entry->name,
                              DEFAULT_CACHE_DIR);
}

// From its code where that is at hand, and otherwise as recorded.
static void estimate_reference(session *s, const subject *scan, size_t size_count) {
    const size_t *sizes = s->sizes->items;
    if (scan->reference.module.status != MODULE_BUILT) {
        g_auto(results) recorded = recorded_estimates(s->card);
        for (size_t i = 0; i < size_count; i++) {
            const timing *time = results_find(&recorded, scan->name, sizes[i]);
            if (time)
                add_time(&s->reference, scan->name, sizes[i], *time);
        }
        return;
    }
    estimator *model = start_model(s, scan, &scan->reference);
    for (size_t i = 0; i < size_count && !process_interrupted(); i++) {
        scan_estimate made = estimate_scan(model, sizes[i]);
        if (!made.message)
            add_time(&s->reference, scan->name, made.n, time_of(made.microseconds, &made));
        scan_estimate_free(&made);
    }
    estimator_stop(model);
}

// DRAM hides at the largest size much of what a change does at others.
static void append_widest_gap(char **text, const session *s, const char *name, size_t largest,
                              const results *other, const char *other_name) {
    double widest = 0, at_largest = 0;
    const result_row *found = NULL;
    for (const result_row *row = s->run.rows; row < s->run.rows + s->run.count; row++) {
        const timing *time = results_find(other, name, row->n);
        if (!time || !text_equal(row->name, name))
            continue;
        const double gap = fabs(log(row->time.median_us / time->median_us));
        if (row->n == largest)
            at_largest = gap;
        if (gap > widest) {
            widest = gap;
            found = row;
        }
    }
    if (!found || widest < at_largest + NOTABLE_GAP)
        return;
    g_autofree char *change = compare_times(
        found->time.median_us, results_find(other, name, found->n)->median_us, other_name);
    text_append(text, "  At n = %s, this is %s.\n", size_name_of(found->n).text, change);
}

static void print_largest(const session *s, const subject *scan, const scan_estimate *made) {
    const timing *reference = results_find(&s->reference, scan->name, made->n);
    const timing *previous = results_find(&s->history, scan->name, made->n);
    g_autofree char *label = estimate_label_of(scan->lesson, s->card->gpu);
    g_autofree char *summary = estimate_summary(s->card, made, reference ? reference->median_us : 0,
                                                previous ? previous->median_us : 0);
    append_widest_gap(&summary, s, scan->name, made->n, &s->reference, "the reference");
    append_widest_gap(&summary, s, scan->name, made->n, &s->history, "your last run");
    g_autofree char *table = launch_table(made);
    printf("\n%s at n = %s, estimated %s\n%s\n%s", scan->name, size_name_of(made->n).text, label,
           summary, table);
}

static void print_failure(session *s, const subject *scan, const scan_estimate *made) {
    static const char *const verdicts[] = {[ESTIMATE_UNFINISHED] = "is unfinished",
                                           [ESTIMATE_WRONG] = "is wrong",
                                           [ESTIMATE_REFUSED] = "returns cudaErrorInvalidValue",
                                           [ESTIMATE_UNJUDGED] = "can't be estimated",
                                           [ESTIMATE_KIT_FAULT] = "couldn't be run"};
    g_autofree char *message = text_printable(made->message, strlen(made->message));
    printf("\n%s %s, and has no time", scan->name, verdicts[made->status]);
    if (made->n > s->sizes->items[0])
        printf(" from n = %s on", size_name_of(made->n).text);
    printf(": %s\n", message);
    if (made->status == ESTIMATE_WRONG)
        printf("`make check %s%s` says more.\n", scan->lesson->choice, s->tree_variables);
    s->failures += made->status != ESTIMATE_UNFINISHED &&
                   (made->status != ESTIMATE_REFUSED || entry_is_own(scan->entry));
}

static void estimate_subject(session *s, const subject *scan) {
    estimator *model = start_model(s, scan, &scan->own);
    scan_estimate largest = {0};
    scan_estimate next = {0};
    const size_t first_row = s->run.count;
    for (size_t i = 0; i < s->sizes->count && !next.message && !process_interrupted(); i++) {
        next = estimate_scan(model, s->sizes->items[i]);
        if (next.message)
            break;
        add_time(&s->run, scan->name, next.n, time_of(next.microseconds, &next));
        scan_estimate_free(&largest);
        largest = next;
    }
    estimator_stop(model);
    if (largest.n > 0) {
        estimate_reference(s, scan, s->run.count - first_row);
        print_largest(s, scan, &largest);
    }
    if (next.message) {
        print_failure(s, scan, &next);
        scan_estimate_free(&next);
    }
    scan_estimate_free(&largest);
    fflush(stdout);
}

// ---- The run ----

static void print_times(const session *s, const results *run, const char *name, const char *label) {
    g_autofree char *cells = NULL;
    bool has_time = false;
    for (size_t i = 0; i < s->sizes->count; i++) {
        const timing *time = results_find(run, name, s->sizes->items[i]);
        has_time |= time != NULL;
        if (time)
            text_append(&cells, " %9.1f", time->median_us);
        else
            text_append(&cells, " %9s", "");
    }
    if (has_time)
        printf("\n%-36s%s", label, g_strchomp(cells));
}

static void print_sizes(const session *s, const subject *subjects, size_t count,
                        bool with_reference) {
    g_autofree char *label = estimate_label_of(subjects[count - 1].lesson, s->card->gpu);
    printf("\nEstimated microseconds at each size, %s:\n\n%-36s", label, "");
    for (size_t i = 0; i < s->sizes->count; i++)
        printf(" %9s", size_name_of(s->sizes->items[i]).text);
    for (const subject *each = subjects; each < subjects + count; each++) {
        print_times(s, &s->run, each->name, each->name);
        if (results_find(&s->run, each->name, s->sizes->items[0]))
            print_times(s, &s->history, each->name, "  your last run");
        if (with_reference)
            print_times(s, &s->reference, each->name, "  the reference");
        g_autofree char *copy = peer_row_name(each->name, NAME_COPY, NULL);
        print_times(s, &s->run, copy, "  a copy of as many bytes");
    }
    print_times(s, &s->run, NAME_COPY, NAME_COPY);
    putchar('\n');
}

// One for each folder of work and profile, since times from others don't compare.
static void open_history(session *s, const settings *given) {
    g_autofree char *tree = realpath(given->from, NULL);
    g_autofree char *numbers = profile_format(s->card);
    hash key = {0};
    hash_add_text(&key, tree);
    hash_add_text(&key, numbers);
    s->history_path = g_strdup_printf(HISTORY_DIR "/%s.csv", key.digits);
    size_t size = 0;
    g_autofree char *bytes = file_read(s->history_path, SIZE_MAX, &size);
    if (bytes)
        g_free(results_from_csv(bytes, size, &s->history));
}

// A scan's earlier times all go, since they may be of other code.
static results next_history(const session *s) {
    results next = {0};
    for (const result_row *row = s->run.rows; row < s->run.rows + s->run.count; row++)
        results_add(&next, row->name, row->n, row->time);
    for (const result_row *row = s->history.rows; row < s->history.rows + s->history.count; row++)
        if (!results_find(&s->run, row->name, s->sizes->items[0]))
            results_add(&next, row->name, row->n, row->time);
    return next;
}

static char *variables_for_trees(const settings *given) {
    g_autofree char *from = text_shell_word(given->from);
    g_autofree char *with = text_shell_word(given->with ?: "");
    char *text = g_strdup("");
    if (!text_equal(given->from, STUDENT_TREE))
        text_append(&text, " FROM=%s", from);
    if (given->with)
        text_append(&text, " WITH=%s", with);
    return text;
}

static bool complain_of_no_time(const session *s, const settings *given, const subject *subjects,
                                size_t count) {
    g_autofree char *text =
        g_strdup_printf("no scan has a time. `make %s%s` shows the next exercise.",
                        subjects->lesson->choice, s->tree_variables);
    if (!given->with && lesson_before(subjects->lesson) && subjects->reference.source)
        text_append(&text, " WITH=solutions stands in for earlier lessons.");
    const subject *solved = subjects;
    while (solved < subjects + count && !solved->reference.source)
        solved++;
    if (solved < subjects + count)
        text_append(&text, "\n`make estimate FROM=solutions %s` estimates the reference.",
                    solved->lesson->choice);
    if (file_exists(ESTIMATE_RUN_PATH))
        text_append(&text, "\n" ESTIMATE_RUN_PATH " is kept, and is from an earlier run.");
    return complain("%s", text);
}

// The lessons share one copy. As in the benchmark, each row of a project has its own.
static void add_copies(session *s, const subject *scan) {
    const timing *first = results_find(&s->run, scan->name, s->sizes->items[0]);
    if (!first)
        return;
    const double bytes = first->bytes_per_element;
    g_autofree char *name =
        peer_row_name(scan->lesson->is_project ? scan->name : NULL, NAME_COPY, NULL);
    for (size_t i = 0; i < s->sizes->count; i++) {
        const double us = copy_microseconds(s->card, s->sizes->items[i], bytes);
        add_time(&s->run, name, s->sizes->items[i], (timing){us, us, us, 1, bytes});
    }
}

static bool finish(session *s, const settings *given, const subject *subjects, size_t count) {
    if (s->run.count == 0)
        return complain_of_no_time(s, given, subjects, count);
    g_auto(results) history = next_history(s);
    for (size_t i = 0; i < count; i++)
        add_copies(s, &subjects[i]);
    if (s->sizes->count > 1)
        print_sizes(s, subjects, count, !settings_choose_reference(given));
    s->run.facts[FACT_GPU] = g_strdup(s->card->gpu);
    s->run.facts[FACT_CODE] =
        g_strdup(settings_choose_reference(given) ? CODE_SOLUTIONS : CODE_STUDENT);
    s->run.facts[FACT_SOURCE] = g_strdup(SOURCE_ESTIMATE);
    if (!results_write(&s->run, ESTIMATE_RUN_PATH) || !results_write(&history, s->history_path))
        return false;
    printf("\nWrote " ESTIMATE_RUN_PATH ". These are estimates, not measurements.\n");
    fflush(stdout);
    return s->failures == 0 ||
           complain("%zu of the scans lack a time. `make check` on each may say more.",
                    s->failures);
}

bool estimate_lessons(const profile *card, const size_list *sizes) {
    settings given;
    if (!settings_read(&given))
        return false;
    const char *steps = variable_or("STEPS", "0");
    if (!text_equal(steps, "0") && !text_equal(steps, "1"))
        return complain("STEPS is 0 or 1, and not \"%s\".", steps);
    session s = {card, sizes, g_strdup_printf("compute_%d", card->architecture),
                 .tree_variables = variables_for_trees(&given)};
    g_autoptr(GArray) list = list_subjects(&given, s.arch);
    subject *subjects = (subject *)list->data;
    compile_subjects(subjects, list->len);
    open_history(&s, &given);
    for (subject *each = subjects; each < subjects + list->len && !process_interrupted(); each++) {
        if (each->own.module.status == MODULE_BUILT) {
            estimate_subject(&s, each);
            continue;
        }
        g_autofree char *fault = architecture_fault(s.arch, each->own.module.messages);
        if (fault)
            printf("\n%s has no time: %s.\n", each->name, fault);
        else
            printf("\n%s doesn't compile for %s, and has no time:\n%s", each->name, s.arch,
                   each->own.module.messages);
        s.failures++;
    }
    fflush(stdout);
    const bool passed = !process_interrupted() && finish(&s, &given, subjects, list->len);
    for (size_t i = 0; i < list->len; i++)
        free_subject(&subjects[i]);
    results_free(&s.run);
    results_free(&s.history);
    results_free(&s.reference);
    g_free(s.arch);
    g_free(s.tree_variables);
    g_free(s.history_path);
    return passed;
}
