// one-turnstile.cu in smaller blocks, so that more of them poll. Limit: that crowded word.
#define BLOCKED_THREADS 128
#include "one-turnstile.cu"
