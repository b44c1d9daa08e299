#include "estimate/calibrate/stopwatch.h"

#include "base/text.h"
#include "estimate/calibrate/gate.h"
#include "judge/results/timing.h"

#include <stdlib.h>

#define LARGEST_BUFFER ((size_t)1 << 30)
#define FEW_REPEATS 5 // of a job that takes over LONG_MICROSECONDS
#define LONG_MICROSECONDS 100

void must(cudaError_t error) {
    if (error == cudaSuccess)
        return;
    complain("the GPU can't be calibrated: %s.", cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

static void *filled(size_t bytes, int value) {
    void *memory = NULL;
    must(cudaMalloc(&memory, bytes));
    must(cudaMemset(memory, value, bytes));
    return memory;
}

stopwatch stopwatch_open(size_t l2_bytes) {
    stopwatch watch = {.buffer_bytes = LARGEST_BUFFER, .zero_bytes = FLUSH_TIMES_L2 * l2_bytes};
    size_t free_bytes = 0, total_bytes = 0;
    must(cudaMemGetInfo(&free_bytes, &total_bytes));
    while (3 * watch.buffer_bytes > free_bytes)
        watch.buffer_bytes /= 2;
    must(watch.buffer_bytes < watch.zero_bytes ? cudaErrorMemoryAllocation : cudaSuccess);
    watch.buffers =
        (job_buffers){filled(watch.buffer_bytes, 0x3c), filled(watch.buffer_bytes, 0x3c),
                      filled(FLAG_BYTES, 0), filled(MOST_PROBES * sizeof(probe), 0)};
    watch.zeros = filled(watch.zero_bytes, 0);
    must(cudaMallocHost((void **)&watch.gate_open, sizeof *watch.gate_open));
    must(cudaStreamCreate(&watch.buffers.stream));
    must(cudaEventCreate(&watch.start));
    must(cudaEventCreate(&watch.stop));
    return watch;
}

static double microseconds_once(const stopwatch *watch, const job *before, const job *jobs,
                                size_t count) {
    cudaStream_t stream = watch->buffers.stream;
    must(cudaMemsetAsync(watch->buffers.flags, 0, FLAG_BYTES, stream));
    must(flush_l2(watch->zeros, watch->zero_bytes, stream));
    must(start_job(before, &watch->buffers));
    *watch->gate_open = 0;
    must(hold_gate(watch->gate_open, stream));
    must(cudaEventRecord(watch->start, stream));
    for (size_t i = 0; i < count; i++)
        must(start_job(&jobs[i], &watch->buffers));
    must(cudaEventRecord(watch->stop, stream));
    *watch->gate_open = 1;
    must(cudaStreamSynchronize(stream));
    float milliseconds = 0;
    must(cudaEventElapsedTime(&milliseconds, watch->start, watch->stop));
    return milliseconds * 1e3;
}

double time_jobs(const stopwatch *watch, job before, const job *jobs, size_t count) {
    double samples[USUAL_REPEATS];
    microseconds_once(watch, &before, jobs, count); // which loads the kernels
    samples[0] = microseconds_once(watch, &before, jobs, count);
    const unsigned repeats = samples[0] > LONG_MICROSECONDS ? FEW_REPEATS : USUAL_REPEATS;
    for (unsigned i = 1; i < repeats; i++)
        samples[i] = microseconds_once(watch, &before, jobs, count);
    return 1e3 * timing_of(samples, repeats, 0).median_us;
}

double time_round(const stopwatch *watch, job timed, bool warm) {
    job twice = timed;
    twice.rounds *= 2;
    const job before = warm ? twice : (job){JOB_NONE};
    return (time_jobs(watch, before, &twice, 1) - time_jobs(watch, before, &timed, 1)) /
           timed.rounds;
}
