// Times jobs as `make bench` times a scan: between two events, behind a gate, with L2 flushed. Any
// error of CUDA's ends the program with a message.
#pragma once

#include "estimate/calibrate/kernels.h"

typedef struct {
    job_buffers buffers;
    size_t buffer_bytes; // of the source and of the target: a power of two
    void *zeros;
    size_t zero_bytes;
    volatile int *gate_open;
    cudaEvent_t start, stop;
} stopwatch;

void must(cudaError_t error);
stopwatch stopwatch_open(size_t l2_bytes);

// The median, in nanoseconds, of `count` jobs in a row. `before` runs untimed after the flush.
double time_jobs(const stopwatch *watch, job before, const job *jobs, size_t count);

static inline double time_cold(const stopwatch *watch, job timed) {
    return time_jobs(watch, (job){JOB_NONE}, &timed, 1);
}

static inline double time_warm(const stopwatch *watch, job timed) {
    return time_jobs(watch, timed, &timed, 1);
}

// What one more round adds, which leaves out the launch.
double time_round(const stopwatch *watch, job timed, bool warm);
