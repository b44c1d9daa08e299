// The scans that `make estimate` was asked for, each compiled beside the reference's.
#pragma once

#include "runner/module.h"
#include "runner/settings.h"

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
} built_scan;

// Returns an array of built_scan, which frees them with itself.
GArray *build_scans(const settings *given, const char *arch, bool with_steps);
