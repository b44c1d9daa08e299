#include "estimate/history.h"

#include "base/files.h"
#include "base/hash.h"

#include <stdlib.h>

char *history_path_for(const char *tree, const profile *card) {
    g_autofree char *real_tree = realpath(tree, NULL);
    g_autofree char *numbers = profile_format(card);
    hash key = {0};
    hash_add_text(&key, real_tree);
    hash_add_text(&key, numbers);
    return g_strdup_printf("build/estimate/history/%s.csv", key.digits);
}

results history_read(const char *path) {
    results history = {0};
    size_t size = 0;
    g_autofree char *bytes = file_read(path, SIZE_MAX, &size);
    if (bytes)
        g_free(results_from_csv(bytes, size, &history));
    return history;
}

results history_after(const results *history, const results *run) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    results next = {0};
    for (const result_row *row = run->rows; row < run->rows + run->count; row++) {
        results_add(&next, row->name, row->n, row->time);
        g_hash_table_add(names, row->name);
    }
    for (const result_row *row = history->rows; row < history->rows + history->count; row++)
        if (!g_hash_table_contains(names, row->name))
            results_add(&next, row->name, row->n, row->time);
    return next;
}
