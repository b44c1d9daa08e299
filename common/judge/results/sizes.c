#include "judge/results/sizes.h"

#include "base/text.h"

// size = digits | "2^" digits [("+" | "-") digits]
static bool parse_size(const char *text, uint64_t *n) {
    if (!g_str_has_prefix(text, "2^"))
        return text_to_number(text, n);
    const char *sign = text + strcspn(text, "+-");
    g_autofree char *digits = g_strndup(text + 2, (size_t)(sign - text) - 2);
    uint64_t exponent = 0, offset = 0;
    if (!text_to_number(digits, &exponent) || (*sign && !text_to_number(sign + 1, &offset)))
        return false;
    if (exponent > 62 || offset > LARGEST_SIZE)
        return false;
    *n = *sign == '-' ? (1ull << exponent) - offset : (1ull << exponent) + offset;
    return true;
}

static bool insert_size(size_list *sizes, size_t n) {
    size_t at = 0;
    while (at < sizes->count && sizes->items[at] < n)
        at++;
    if (at < sizes->count && sizes->items[at] == n)
        return true;
    if (sizes->count == MAX_SIZES)
        return complain("SIZES names more than %d sizes", MAX_SIZES);
    memmove(&sizes->items[at + 1], &sizes->items[at], (sizes->count - at) * sizeof(size_t));
    sizes->items[at] = n;
    sizes->count++;
    return true;
}

// range = size [".." size]
static bool insert_range(size_list *sizes, const char *text, const char *whole) {
    const char *dots = strstr(text, "..");
    g_autofree char *first_text = g_strndup(text, dots ? (size_t)(dots - text) : strlen(text));
    uint64_t first = 0, last = 0;
    if (!parse_size(first_text, &first) || !parse_size(dots ? dots + 2 : text, &last) ||
        MIN(first, last) == 0 || MAX(first, last) > LARGEST_SIZE)
        return complain(
            "SIZES='%s' can't hold '%s'. Give sizes from 1 to 2^30, such as 100003, 2^20 or "
            "2^28-1, or a doubling range such as 2^10..2^20. A comma or a space starts another "
            "size.",
            whole, text);
    if (first > last)
        return complain(
            "SIZES='%s' can't hold '%s', which runs backwards. Put the smaller size first.", whole,
            text);
    for (size_t n = first; n <= last; n *= 2)
        if (!insert_size(sizes, n))
            return false;
    return true;
}

bool sizes_parse(const char *text, size_list *sizes) {
    AUTO_LIST string_list ranges = text_split(text, " ,");
    sizes->count = 0;
    for (size_t i = 0; i < ranges.count; i++)
        if (!insert_range(sizes, ranges.items[i], text))
            return false;
    return sizes->count > 0 || complain("SIZES names no size. The default is %s", DEFAULT_SIZES);
}

size_name size_name_of(size_t n) {
    size_name name;
    if (n >= 1024 && (n & (n - 1)) == 0)
        snprintf(name.text, sizeof name.text, "2^%d", __builtin_ctzll(n));
    else if (n >= 1023 && (n & (n + 1)) == 0)
        snprintf(name.text, sizeof name.text, "2^%d-1", __builtin_popcountll(n));
    else if (n > 1024 && ((n - 1) & (n - 2)) == 0)
        snprintf(name.text, sizeof name.text, "2^%d+1", __builtin_ctzll(n - 1));
    else
        snprintf(name.text, sizeof name.text, "%zu", n);
    return name;
}
