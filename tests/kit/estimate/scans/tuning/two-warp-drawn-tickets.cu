// drawn-tickets.cu in thousands of small blocks, whose lookbacks go far. Limit: waiting.
#define BLOCKED_THREADS 64
#include "drawn-tickets.cu"
