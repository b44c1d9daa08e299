#include "estimate/report.h"

#include "base/files.h"
#include "estimate/wording.h"
#include "judge/results/results.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#define NAME_WIDTH 28

static void append_comparison(char **text, const char *what, double other_us, double us) {
    if (other_us <= 0)
        return;
    g_autofree char *change = compare_times(us, other_us, NULL);
    text_append(text, "  %-14s%10.1f us: your code is %s\n", what, other_us, change);
}

// Enough that it doesn't show as 0.
static int decimals_for(double value, int least) {
    return MAX(least, (int)ceil(-log10(value)));
}

char *estimate_summary(const profile *card, const scan_estimate *made, double reference_us,
                       double previous_us) {
    const double us = made->microseconds;
    const double rate = (double)made->n * made->bytes_per_element / us / 1e3;
    const double share = copy_microseconds(card, made->n, made->bytes_per_element) / us;
    char *text = g_strdup_printf("  %-14s%10.1f us: %.*f GB/s, %.*f of a copy\n", "estimate", us,
                                 decimals_for(rate, 0), rate, decimals_for(share, 2), share);
    append_comparison(&text, "the reference", reference_us, us);
    append_comparison(&text, "your last run", previous_us, us);
    return text;
}

static void append_launch(char **table, const launch_estimate *first, size_t count, double ns) {
    g_autofree char *name = text_printable(first->name, MIN(strcspn(first->name, "<"), NAME_WIDTH));
    g_autofree char *times = count > 1 ? g_strdup_printf(" x%zu", count) : g_strdup("");
    g_autofree char *title = g_strconcat(name, times, NULL);
    g_autofree char *grid =
        g_strdup_printf("%" G_GUINT64_FORMAT " x %d", first->blocks, first->threads);
    text_append(table, "  %-*s %10.1f ", NAME_WIDTH + 4, title, ns / 1e3);
    if (first->code)
        text_append(table, "%15s %9d %8.0f%%", grid, first->registers, 100 * first->occupancy);
    else
        text_append(table, "%35s", "");
    text_append(table, "  %s", limit_name(first->limit));
    for (size_t i = 0; i < BLAMED_LINES && first->lines[i].file; i++) {
        const char *base = path_base_name(first->lines[i].file);
        g_autofree char *file = text_printable(base, strlen(base));
        text_append(table, "%s %s:%d", i == 0 ? ":" : ",", file, first->lines[i].line);
    }
    text_append(table, "\n");
}

static bool are_alike(const launch_estimate *a, const launch_estimate *b) {
    return text_equal(a->name, b->name) &&
           (a->blocks == b->blocks || (a->limit == LIMIT_LAUNCH && b->limit == LIMIT_LAUNCH));
}

char *launch_table(const scan_estimate *made) {
    char *table = g_strdup_printf("  %-*s %10s %15s %9s %9s  %s\n", NAME_WIDTH + 4, "launch", "us",
                                  "grid", "registers", "occupancy", "limited by");
    const launch_estimate *end = made->launches + made->launch_count;
    for (const launch_estimate *first = made->launches, *next = first; first < end; first = next) {
        const launch_estimate *longest = first;
        double ns = 0;
        for (; next < end && are_alike(first, next); next++) {
            longest = next->ns > longest->ns ? next : longest;
            ns += next->ns;
        }
        append_launch(&table, longest, next - first, ns);
    }
    return table;
}

static json_t *text_json(const char *text) {
    g_autofree char *printable = text ? text_printable(text, strlen(text)) : NULL;
    return printable ? json_string(printable) : json_null();
}

static json_t *launch_json(const launch_estimate *launch) {
    json_t *lines = json_array();
    for (size_t i = 0; i < BLAMED_LINES && launch->lines[i].file; i++)
        json_array_append_new(lines, json_pack("{so si}", "file", text_json(launch->lines[i].file),
                                               "line", launch->lines[i].line));
    return json_pack("{so sf ss so sI si si si sf}", "name", text_json(launch->name), "us",
                     launch->ns / 1e3, "limit", limit_name(launch->limit), "lines", lines, "blocks",
                     (json_int_t)launch->blocks, "threads", launch->threads, "registers",
                     launch->registers, "shared_bytes", launch->shared_bytes, "occupancy",
                     launch->occupancy);
}

static json_t *scan_json(const profile *card, const named_estimate *scan) {
    const scan_estimate *made = &scan->estimate;
    json_t *entry = json_pack("{so sI ss}", "name", text_json(scan->name), "n", (json_int_t)made->n,
                              "status", estimate_status_name(made->status));
    json_t *launches = json_array();
    double bytes = 0, instructions = 0;
    for (size_t i = 0; i < made->launch_count; i++) {
        json_array_append_new(launches, launch_json(&made->launches[i]));
        bytes += made->launches[i].all_bytes;
        instructions += made->launches[i].all_instructions;
    }
    json_object_set_new(entry, "bytes", json_real(bytes));
    json_object_set_new(entry, "warp_instructions", json_real(instructions));
    json_object_update_new(
        entry, made->message
                   ? json_pack("{so}", "message", text_json(made->message))
                   : json_pack("{sf sf ss sO}", "us", made->microseconds, "copy_us",
                               copy_microseconds(card, made->n, made->bytes_per_element), "limit",
                               limit_name(main_limit(made)), "launches", launches));
    json_decref(launches);
    return entry;
}

char *estimates_to_json(const profile *card, const named_estimate *scans, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, scan_json(card, &scans[i]));
    json_t *whole = json_pack("{ss so sf so}", "source", SOURCE_ESTIMATE, "gpu",
                              text_json(card->gpu), "typical_error", TYPICAL_ERROR, "scans", list);
    char *text = json_dumps(whole, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    json_decref(whole);
    return text;
}
