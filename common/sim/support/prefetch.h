// A hint to the host's cache.
#pragma once

#include <stddef.h>

#define HOST_LINE_BYTES 64

// Any address will do. GCC drops the call unless it is inlined, since it has no effect.
static inline __attribute__((always_inline)) void prefetch(const void *first, size_t bytes) {
    for (size_t i = 0; i < bytes; i += HOST_LINE_BYTES)
        __builtin_prefetch((const char *)first + i);
}
