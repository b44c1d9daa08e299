// The words that go with an estimate wherever it is shown. The caller frees each text.
#pragma once

#include "course/lesson.h"

// What an estimate is typically off by, as a share: see README.md.
#define TYPICAL_ERROR 0.05
#define ERROR_UNKNOWN "error unknown"

// "for the H100, typically within 5%", from the GPU's full name. It goes with every figure.
char *estimate_label(const char *gpu);
// That, for one lesson. The error was measured on scans, so a project claims none.
char *estimate_label_of(const lesson_info *lesson, const char *gpu);
// The label where no error was measured.
char *unjudged_label(const char *gpu);
// The label's two parts. The error was measured only for the shipped profiles, and no other claims
// it.
char *estimated_card_name(const char *gpu);
char *estimate_error_words(const char *gpu);

// "1.20x faster than <other>", "3% slower than <other>" or "about as fast as <other>", which end
// early if `other` is NULL.
char *compare_times(double us, double other_us, const char *other);

// Blames the profile if a failed compile's `messages` refuse `arch` itself. Otherwise NULL.
char *architecture_fault(const char *arch, const char *messages);
