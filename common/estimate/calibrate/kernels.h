// The small benchmarks. Each does one thing to one part of the GPU, and none is a scan.
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TILE_THREADS 256
#define REPEATS_PER_ROUND 16
#define LOADS_PER_BARRIER 3

typedef enum {
    JOB_NONE,
    JOB_MEMSET, // of `bytes`
    JOB_COPY,
    JOB_EMPTY,
    JOB_SPIN,  // for `rounds` cycles
    JOB_TOUCH, // each thread copies one word

    // Each thread does this REPEATS_PER_ROUND times a round. Each needs the result of the last.
    JOB_ADD,
    JOB_ADD_TWICE,
    JOB_LOGIC,
    JOB_SHARED,
    JOB_BARRIER,
    JOB_LOADS_AND_BARRIER, // LOADS_PER_BARRIER of shared memory, which need nothing
    JOB_FENCE,
    JOB_CACHED_LOAD, // these move on by `stride`, within `bytes`
    JOB_STRONG_LOAD,
    JOB_ATOMIC,
    JOB_FENCED_ATOMIC,

    // Each thread moves one `width` a round, `stride` after its neighbour's, within `bytes`.
    JOB_READ,
    JOB_READ_L1,
    JOB_WRITE,

    JOB_CHAIN, // each block waits for a flag from the one before
    JOB_TILES  // each block reads `width` a thread, of `bytes` in all, and writes it unless
               // `reads_only`
} job_kind;

typedef struct {
    job_kind kind;
    unsigned blocks, threads, rounds;
    size_t bytes, stride;
    unsigned width;
    unsigned resident; // if not 0, shared memory keeps an SM to about this many blocks
    bool reads_only;
    bool skips_fence; // of JOB_FENCED_ATOMIC
    // Tiles fill in `probes`, and idle for `rounds` cycles before they write. The first `blocks`
    // idle less, so that the rest start evenly spread.
    bool probes;
} job;

// In cycles: a tile's loads, and then strong loads of a line that nobody writes, and of 32 such
// lines. Meanwhile the blocks write and read each other's flags, as any that poll would.
typedef struct {
    unsigned tile, hit, hits;
} probe;

#define FLAG_BYTES ((size_t)8 << 20)
#define MOST_PROBES 32768

typedef struct {
    char *source, *target;
    char *flags; // cleared before each timing
    probe *probes;
    cudaStream_t stream;
} job_buffers;

cudaError_t start_job(const job *wanted, const job_buffers *with);
// How many of a job's blocks an SM really holds.
int resident_tiles(const job *tiles);

#ifdef __cplusplus
}
#endif
