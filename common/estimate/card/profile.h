// All that the model knows of a GPU. As a file it is a sheet with the columns name and value, and a
// row for `gpu` and for each of fields.inc.
#pragma once

#include "base/text.h"

#define DEFAULT_GPU "h100"
#define WIDE_BYTES 16384        // see wide_share
#define SHORT_MEMSET_BYTES 4096 // a longer memset costs a launch
#define SHIPPED_PROFILES "common/estimate/card"
#define FROM_FILE                                                                                  \
    "profile " // and the file's name: the `gpu` of a profile that is not a shipped one

typedef struct {
    char gpu[64];
#define WHOLE(name, ...) int name;
#define FIELD(name, ...) double name;
#include "estimate/card/fields.inc"
#undef WHOLE
#undef FIELD
} profile;

// These return NULL, or what is wrong for the caller to free.
// `choice` is a shipped profile's name, in any letter case, or a path. A file is named after
// itself, unless it holds just what a shipped profile does.
char *profile_load(const char *choice, profile *card);
char *profile_parse(const char *bytes, size_t size, profile *card);

char *profile_format(const profile *card);

string_list shipped_profile_names(void);

// Of the lines after which this many other bytes have passed through.
double share_kept_by_l2(const profile *card, double bytes);

// Half of what a copy leaves in L2 is dirty, and stores alone leave hardly more.
static inline double most_dirty_bytes(const profile *card) {
    return card->l2_loses_bytes / 2;
}
