#include "estimate/lessons.h"

#include "base/files.h"
#include "estimate/builds.h"
#include "estimate/history.h"
#include "estimate/recorded.h"
#include "estimate/report.h"
#include "estimate/wording.h"

#include <math.h>
#include <string.h>

#define LEAST_JUDGED_SIZE (1 << 16) // by recorded times
#define LARGEST_JUDGED_SIZE (1 << 28)
#define NOTABLE_GAP 0.05 // the logarithm of a ratio of times

typedef struct {
    const profile *card;
    const size_list *sizes;
    char *arch, *history_path;
    char *tree_variables; // as a command's variables, each after a space
    results run, history; // the history has each scan's last run
    results reference;    // at the sizes where the scan has a time
    bool with_reference;  // unless that is the code being estimated
    size_t failures;
} estimating;

// ---- Estimating ----

static bool is_judged(size_t n) {
    return LEAST_JUDGED_SIZE <= n && n <= LARGEST_JUDGED_SIZE;
}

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

static estimator *start_model(const estimating *s, const built_scan *scan, const build *code) {
    return estimator_start_on(scan->entry->problem, s->card, code->module.path, scan->entry->name,
                              DEFAULT_CACHE_DIR);
}

// From its code where that is at hand, and otherwise as recorded.
static void estimate_reference(estimating *s, const built_scan *scan, size_t size_count) {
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
static void append_widest_gap(char **text, const estimating *s, const char *name, size_t largest,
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
    text_append(text, "  At n = %s, your code is %s.\n", size_name_of(found->n).text, change);
}

static void print_largest(const estimating *s, const built_scan *scan, const scan_estimate *made) {
    const timing *reference = results_find(&s->reference, scan->name, made->n);
    const timing *previous = results_find(&s->history, scan->name, made->n);
    g_autofree char *label = is_judged(made->n) ? estimate_label_of(scan->lesson, s->card->gpu)
                                                : unjudged_label(s->card->gpu);
    g_autofree char *summary = estimate_summary(s->card, made, reference ? reference->median_us : 0,
                                                previous ? previous->median_us : 0);
    append_widest_gap(&summary, s, scan->name, made->n, &s->reference, "the reference");
    append_widest_gap(&summary, s, scan->name, made->n, &s->history, "your last run");
    g_autofree char *table = launch_table(made);
    printf("\n%s at n = %s, estimated %s\n%s\n%s", scan->name, size_name_of(made->n).text, label,
           summary, table);
}

static void print_failure(estimating *s, const built_scan *scan, const scan_estimate *made) {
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

static void estimate_sizes(estimating *s, const built_scan *scan) {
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
        if (s->with_reference)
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

static void print_times(const estimating *s, const results *run, const char *name,
                        const char *label) {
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

static void print_sizes(const estimating *s, const built_scan *scans, size_t count) {
    g_autofree char *label = estimate_label_of(scans[count - 1].lesson, s->card->gpu);
    printf("\nEstimated microseconds at each size, %s:\n\n%-36s", label, "");
    for (size_t i = 0; i < s->sizes->count; i++)
        printf(" %9s", size_name_of(s->sizes->items[i]).text);
    for (const built_scan *each = scans; each < scans + count; each++) {
        print_times(s, &s->run, each->name, each->name);
        if (results_find(&s->run, each->name, s->sizes->items[0]))
            print_times(s, &s->history, each->name, "  your last run");
        print_times(s, &s->reference, each->name, "  the reference");
        g_autofree char *copy = peer_row_name(each->name, NAME_COPY, NULL);
        print_times(s, &s->run, copy, "  a copy of as many bytes");
    }
    print_times(s, &s->run, NAME_COPY, NAME_COPY);
    putchar('\n');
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

static bool complain_of_no_time(const estimating *s, const settings *given, const built_scan *scans,
                                size_t count) {
    g_autofree char *text = g_strdup("no scan has a time.");
    if (s->failures == 0)
        text_append(&text, " `make %s%s` shows the next exercise.", scans->lesson->choice,
                    s->tree_variables);
    if (s->failures == 0 && !given->with && lesson_before(scans->lesson) && scans->reference.source)
        text_append(&text, " WITH=solutions stands in for earlier lessons.");
    const built_scan *solved = scans;
    while (solved < scans + count && !solved->reference.source)
        solved++;
    if (solved < scans + count)
        text_append(&text, "\n`make estimate FROM=solutions %s` estimates the reference.",
                    solved->lesson->choice);
    if (file_exists(ESTIMATE_RUN_PATH))
        text_append(&text, "\n" ESTIMATE_RUN_PATH " is kept, and is from an earlier run.");
    return complain("%s", text);
}

// The lessons share one copy. As in the benchmark, each row of a project has its own.
static void add_copies(estimating *s, const built_scan *scan) {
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

static bool finish(estimating *s, const settings *given, const built_scan *scans, size_t count) {
    if (s->run.count == 0)
        return complain_of_no_time(s, given, scans, count);
    g_auto(results) history = history_after(&s->history, &s->run);
    for (size_t i = 0; i < count; i++)
        add_copies(s, &scans[i]);
    if (s->sizes->count > 1)
        print_sizes(s, scans, count);
    s->run.facts[FACT_GPU] = g_strdup(s->card->gpu);
    s->run.facts[FACT_CODE] =
        g_strdup(settings_choose_reference(given) ? CODE_SOLUTIONS : CODE_STUDENT);
    s->run.facts[FACT_SOURCE] = g_strdup(SOURCE_ESTIMATE);
    if (!results_write(&s->run, ESTIMATE_RUN_PATH) || !results_write(&history, s->history_path))
        return false;
    printf("\nWrote " ESTIMATE_RUN_PATH ". These are estimates, not measurements.\n");
    if (!is_judged(s->sizes->items[0]) || !is_judged(s->sizes->items[s->sizes->count - 1]))
        printf("Their error is unknown below n = %s and above %s.\n",
               size_name_of(LEAST_JUDGED_SIZE).text, size_name_of(LARGEST_JUDGED_SIZE).text);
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
    estimating s = {card, sizes, g_strdup_printf("compute_%d", card->architecture),
                    .tree_variables = variables_for_trees(&given),
                    .with_reference = !settings_choose_reference(&given)};
    s.history_path = history_path_for(given.from, card);
    s.history = history_read(s.history_path);
    g_autoptr(GArray) list = build_scans(&given, s.arch, text_equal(steps, "1"));
    built_scan *scans = (built_scan *)list->data;
    for (built_scan *each = scans; each < scans + list->len && !process_interrupted(); each++) {
        if (each->own.module.status == MODULE_BUILT) {
            estimate_sizes(&s, each);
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
    const bool passed = !process_interrupted() && finish(&s, &given, scans, list->len);
    results_free(&s.run);
    results_free(&s.history);
    results_free(&s.reference);
    g_free(s.arch);
    g_free(s.tree_variables);
    g_free(s.history_path);
    return passed;
}
