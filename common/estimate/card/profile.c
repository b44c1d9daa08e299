#include "estimate/card/profile.h"

#include "base/files.h"
#include "base/sheet.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define LARGEST_FILE (1 << 20)

typedef struct {
    const char *name;
    size_t offset;
    bool whole;
    double least, most;
    const char *meaning;
} field;

static const field fields[] = {
#define WHOLE(name, ...) {#name, offsetof(profile, name), true, __VA_ARGS__},
#define FIELD(name, ...) {#name, offsetof(profile, name), false, __VA_ARGS__},
#include "estimate/card/fields.inc"
};

char *profile_format(const profile *card) {
    g_autofree char *name = g_strdelimit(g_strdup(card->gpu), ",;\"", ' ');
    char *text = g_strdup_printf("name,value,meaning\ngpu,%s,the card that was measured\n", name);
    for (const field *each = fields; each < fields + COUNT_OF(fields); each++) {
        const void *place = (const char *)card + each->offset;
        const double value = each->whole ? *(const int *)place : *(const double *)place;
        // Never three decimals, which a spreadsheet may take for thousands.
        text_append(&text, "%s,%.*f,%s\n", each->name,
                    each->whole || value >= 1000 ? 0 : (value >= 10 ? 1 : 4), value, each->meaning);
    }
    return text;
}

static bool is_header(const string_list *cells) {
    return sheet_find_column(cells, "name") >= 0 && sheet_find_column(cells, "value") >= 0;
}

static bool same_name(const char *a, const char *b) {
    g_autofree char *folded_a = fold_text(a);
    g_autofree char *folded_b = fold_text(b);
    return text_equal(folded_a, folded_b);
}

static char *find_row(const sheet *table, const char *name, const sheet_row **found) {
    *found = NULL;
    for (const sheet_row *row = table->rows; row < table->rows + table->count; row++) {
        if (!same_name(sheet_cell(table, row, "name"), name))
            continue;
        if (*found &&
            !text_equal(sheet_cell(table, row, "value"), sheet_cell(table, *found, "value")))
            return g_strdup_printf("lines %zu and %zu give %s different values", (*found)->line,
                                   row->line, name);
        *found = row;
    }
    return *found ? NULL : g_strdup_printf("there is no row for %s", name);
}

// A comma is a decimal point, unless it may as well mark thousands.
static bool read_number(const char *cell, double *number) {
    if (!g_regex_match_simple("^[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?$", cell, 0, 0) ||
        g_regex_match_simple("^[1-9][0-9]{0,2},[0-9]{3}$", cell, 0, 0))
        return false;
    g_autofree char *plain = g_strdelimit(g_strdup(cell), ",", '.');
    *number = g_ascii_strtod(plain, NULL);
    return true;
}

static char *read_field(const sheet *table, const field *wanted, profile *card) {
    const sheet_row *row = NULL;
    char *problem = find_row(table, wanted->name, &row);
    if (problem || !row)
        return problem;
    const char *cell = sheet_cell(table, row, "value");
    double value = 0;
    if (!read_number(cell, &value) || value < wanted->least || value > wanted->most ||
        (wanted->whole && value != floor(value)))
        return g_strdup_printf("line %zu: %s is \"%.40s\", but must be a %snumber from %.10g to "
                               "%.10g, with no unit and no mark between thousands",
                               row->line, wanted->name, cell, wanted->whole ? "whole " : "",
                               wanted->least, wanted->most);
    void *place = (char *)card + wanted->offset;
    if (wanted->whole)
        *(int *)place = (int)value;
    else
        *(double *)place = value;
    return NULL;
}

static char *contradiction(const profile *card) {
    if (card->l2_loses_bytes <= card->l2_keeps_bytes)
        return g_strdup("l2_loses_bytes must be more than l2_keeps_bytes");
    if (card->dram_copy_gbps >= 2 * card->dram_read_gbps)
        return g_strdup("dram_copy_gbps must be less than twice dram_read_gbps");
    if (card->block_shared_bytes > card->sm_shared_bytes)
        return g_strdup("block_shared_bytes must be at most sm_shared_bytes");
    return NULL;
}

static char *read_sheet(const sheet *table, profile *card) {
    const sheet_row *row = NULL;
    char *problem = find_row(table, "gpu", &row);
    if (problem || !row)
        return problem;
    const char *name = sheet_cell(table, row, "value");
    if (!*name || strlen(name) >= sizeof card->gpu || strchr(name, '\n'))
        return g_strdup_printf("line %zu: the gpu needs a name, of up to %zu bytes on one line",
                               row->line, sizeof card->gpu - 1);
    g_strlcpy(card->gpu, name, sizeof card->gpu);
    for (size_t i = 0; i < COUNT_OF(fields) && !problem; i++)
        problem = read_field(table, &fields[i], card);
    return problem ? problem : contradiction(card);
}

char *profile_parse(const char *bytes, size_t size, profile *card) {
    static const sheet_kind kind = {is_header, "the headings name and value"};
    sheet table = {0};
    memset(card, 0, sizeof *card);
    char *problem = sheet_parse(bytes, size, &kind, &table);
    if (!problem)
        problem = read_sheet(&table, card);
    sheet_free(&table);
    return problem;
}

string_list shipped_profile_names(void) {
    AUTO_LIST string_list files = dir_names(SHIPPED_PROFILES);
    string_list names = {0};
    for (size_t i = 0; i < files.count; i++)
        if (g_str_has_suffix(files.items[i], ".csv"))
            list_add_format(&names, "%.*s", (int)(strlen(files.items[i]) - strlen(".csv")),
                            files.items[i]);
    return names;
}

static char *no_such_profile(const char *choice) {
    char *message =
        g_strdup_printf("can't read the profile %s: %s. GPU is", choice, strerror(errno));
    AUTO_LIST string_list names = shipped_profile_names();
    for (size_t i = 0; i < names.count; i++)
        text_append(&message, " %s,", names.items[i]);
    text_append(&message, " or a file from `make calibrate`");
    return message;
}

static bool is_shipped(const profile *card) {
    AUTO_LIST string_list names = shipped_profile_names();
    g_autofree char *ours = profile_format(card);
    bool found = false;
    for (size_t i = 0; i < names.count && !found; i++) {
        g_autofree char *path = g_strdup_printf(SHIPPED_PROFILES "/%s.csv", names.items[i]);
        size_t size = 0;
        g_autofree char *bytes = file_read(path, LARGEST_FILE, &size);
        profile shipped;
        g_autofree char *problem = profile_parse(bytes ? bytes : "", size, &shipped);
        g_autofree char *theirs = problem ? NULL : profile_format(&shipped);
        found = text_equal(ours, theirs);
    }
    return found;
}

// An edited copy still has its card's name inside, and must not pass for that card.
static void name_after_file(profile *card, const char *path) {
    g_autofree char *file = g_strdelimit(g_filename_display_basename(path), ",;\"\n", ' ');
    snprintf(card->gpu, sizeof card->gpu, FROM_FILE "%s", file);
    const char *end = NULL;
    g_utf8_validate(card->gpu, -1, &end); // a long name may be cut within a character
    card->gpu[end - card->gpu] = '\0';
}

char *profile_load(const char *choice, profile *card) {
    g_autofree char *lower = g_ascii_strdown(choice, -1);
    g_autofree char *shipped = g_strdup_printf(SHIPPED_PROFILES "/%s.csv", lower);
    const char *path = !strchr(choice, '/') && file_exists(shipped) ? shipped : choice;
    size_t size = 0;
    g_autofree char *bytes = file_read(path, LARGEST_FILE, &size);
    if (!bytes)
        return no_such_profile(choice);
    g_autofree char *problem = profile_parse(bytes, size, card);
    if (!problem && path != shipped && !is_shipped(card))
        name_after_file(card, path);
    return problem ? g_strdup_printf("the profile %s is unusable: %s", path, problem) : NULL;
}

// L2 doesn't evict strictly by age, so this is a logistic curve through the two quartiles that
// were measured. They are a quarter of the width from the middle.
double share_kept_by_l2(const profile *card, double bytes) {
    const double middle = (card->l2_keeps_bytes + card->l2_loses_bytes) / 2;
    const double width = card->l2_loses_bytes - card->l2_keeps_bytes;
    return 1 / (1 + pow(3, 4 * (bytes - middle) / width));
}
