// accuracy CARD OUT.csv: estimates every scan at every size that was measured on a shipped card.
// With FOLDER/CARD, it takes the reshaped scans in that folder of measured/ instead.
// Prints the errors, and fails if they are past the model's promise.
#include "base/files.h"
#include "corpus.h"

#include <math.h>

#define MOST_MEAN_ERROR 0.10
#define MOST_ERROR 0.35
#define CLEAR_RATIO 1.2 // times that differ by more must come out in the right order

typedef struct {
    const char *name, *set;
    size_t n;
    double measured_us, estimated_us;
} point;

enum { SOLUTIONS, TUNING, HELD_OUT, RESHAPES };
static const char *const sets[] = {"solutions", "tuning", "held-out", "reshaped"};

static const char *set_of(const char *name) {
    if (g_ascii_isdigit(*name) || g_str_has_prefix(name, CURRENT))
        return sets[SOLUTIONS];
    if (g_str_has_prefix(name, RESHAPED))
        return sets[RESHAPES];
    return g_str_has_prefix(name, sets[HELD_OUT]) ? sets[HELD_OUT] : sets[TUNING];
}

static double error_of(const point *p) {
    return p->estimated_us / p->measured_us - 1;
}

// A scan that gets no time counts as 0, and so as an error of 100%.
static GArray *estimate_all(const recorded_card *recorded, char **csv) {
    GArray *points = g_array_new(false, false, sizeof(point));
    const result_row *end = recorded->measured.rows + recorded->measured.count;
    for (const result_row *row = recorded->measured.rows; row < end;) {
        const char *name = row->name;
        estimator *model =
            text_equal(name, NAME_COPY) ? NULL : estimator_for(&recorded->card, name);
        for (; row < end && text_equal(row->name, name); row++) {
            if (!model)
                continue;
            scan_estimate made = estimate_scan(model, row->n);
            const point added = {name, set_of(name), row->n, row->time.median_us,
                                 made.microseconds};
            g_array_append_val(points, added);
            text_append(csv, "%s,%s,%s,%zu,%.3f,%.3f,%.4f,%s\n", recorded->card.gpu, added.set,
                        name, row->n, added.measured_us, added.estimated_us, error_of(&added),
                        made.message ? "" : limit_name(main_limit(&made)));
            if (made.message)
                printf("%s has no time at n = %zu: %s\n", name, row->n, made.message);
            scan_estimate_free(&made);
        }
        if (model)
            estimator_stop(model);
    }
    return points;
}

static bool report_set(const point *points, size_t count, const char *set) {
    const point *worst = NULL;
    double sum = 0;
    size_t members = 0;
    for (const point *p = points; p < points + count; p++) {
        if (p->set != set)
            continue;
        worst = !worst || fabs(error_of(p)) > fabs(error_of(worst)) ? p : worst;
        sum += fabs(error_of(p));
        members++;
    }
    if (!worst)
        return complain("no scan of the set %s was measured", set);
    printf("  %-9s %4zu times: mean error %4.1f%%, worst %+5.1f%% (%s at n = %zu)\n", set, members,
           100 * sum / (double)members, 100 * error_of(worst), worst->name, worst->n);
    return sum <= MOST_MEAN_ERROR * (double)members && fabs(error_of(worst)) <= MOST_ERROR;
}

static bool report_order(const point *points, size_t count) {
    size_t pairs = 0, wrong = 0;
    for (const point *fast = points; fast < points + count; fast++) {
        for (const point *slow = points; slow < points + count; slow++) {
            if (slow->n != fast->n || slow->measured_us <= CLEAR_RATIO * fast->measured_us)
                continue;
            pairs++;
            if (slow->estimated_us > fast->estimated_us)
                continue;
            wrong++;
            printf("  at n = %zu, %s is %.2fx slower than %s, but is estimated at %.2fx\n", fast->n,
                   slow->name, slow->measured_us / fast->measured_us, fast->name,
                   slow->estimated_us / fast->estimated_us);
        }
    }
    printf("  %zu of %zu pairs that differ by over %.0f%% are in the wrong order\n", wrong, pairs,
           100 * (CLEAR_RATIO - 1));
    return wrong == 0;
}

// Today's solutions and their steps, from the published run, at the sizes that the others have.
static bool add_current_solutions(results *measured, const char *card) {
    g_autofree char *path = g_strdup_printf("plots/data/%s.csv", card);
    g_auto(results) published = {0};
    if (!results_read(path, &published))
        return false;
    results_sort(&published);
    for (const result_row *row = published.rows; row < published.rows + published.count; row++) {
        g_autofree char *name = g_strconcat(CURRENT, row->name, NULL);
        if (row_is_on_ladder(row->name) && results_find(measured, NAME_COPY, row->n))
            results_add(measured, name, row->n, row->time);
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return !complain("usage: accuracy CARD OUT.csv");
    recorded_card recorded = recorded_card_load(argv[1]);
    const bool reshaped = strchr(argv[1], '/');
    if (!reshaped && !add_current_solutions(&recorded.measured, argv[1]))
        return EXIT_FAILURE;
    g_autofree char *csv = g_strdup("gpu,set,name,n,measured_us,estimated_us,error,limit\n");
    g_autoptr(GArray) points = estimate_all(&recorded, &csv);
    bool kept = save_text(argv[2], csv);
    printf("%s, against its recorded times, in %s:\n", recorded.card.gpu, argv[2]);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (reshaped == (i == RESHAPES))
            kept &= report_set((const point *)points->data, points->len, sets[i]);
    kept &= report_order((const point *)points->data, points->len);
    return !kept;
}
