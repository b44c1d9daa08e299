#include "estimate/wording.h"

#include "estimate/card/profile.h"
#include "judge/results/ladder.h"

#include <math.h>

#define SAME_WITHIN 0.005   // a smaller change would be shown as 0%
#define PERCENT_BELOW 1.095 // a smaller ratio reads better as a percentage

char *estimated_card_name(const char *gpu) {
    return g_str_has_prefix(gpu, FROM_FILE) ? g_strdup(gpu) : short_gpu_name(gpu);
}

char *estimate_error_words(const char *gpu) {
    return g_str_has_prefix(gpu, FROM_FILE)
               ? g_strdup(ERROR_UNKNOWN)
               : g_strdup_printf("typically within %.0f%%", 100 * TYPICAL_ERROR);
}

char *estimate_label(const char *gpu) {
    g_autofree char *name = estimated_card_name(gpu);
    g_autofree char *error = estimate_error_words(gpu);
    return g_strdup_printf("for the %s, %s", name, error);
}

char *unjudged_label(const char *gpu) {
    g_autofree char *name = estimated_card_name(gpu);
    return g_strdup_printf("for the %s, " ERROR_UNKNOWN, name);
}

char *estimate_label_of(const lesson_info *lesson, const char *gpu) {
    return lesson->is_project ? unjudged_label(gpu) : estimate_label(gpu);
}

char *compare_times(double us, double other_us, const char *other) {
    const double ratio = fmax(us / other_us, other_us / us);
    const bool same = ratio - 1 <= SAME_WITHIN;
    const char *way = us < other_us ? "faster" : "slower";
    char *text = same                    ? g_strdup("about as fast")
                 : ratio < PERCENT_BELOW ? g_strdup_printf("%.0f%% %s", 100 * (ratio - 1), way)
                                         : g_strdup_printf("%.2fx %s", ratio, way);
    if (other)
        text_append(&text, " %s %s", same ? "as" : "than", other);
    return text;
}

char *architecture_fault(const char *arch, const char *messages) {
    if (!messages || !strstr(messages, "Unsupported gpu architecture"))
        return NULL;
    return g_strdup_printf("the profile's row `architecture` asks for %s, which this nvcc lacks",
                           arch);
}
