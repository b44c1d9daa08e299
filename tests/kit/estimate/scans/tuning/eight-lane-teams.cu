// Reduce, then scan, where teams of eight lanes each walk a run of 256. Limit: scattered sectors.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 128, TEAM = 8, RUN = 256, TILE = THREADS / TEAM * RUN;

static __device__ size_t my_run() {
    return ((size_t)blockIdx.x * THREADS + threadIdx.x) / TEAM;
}

static __global__ void total_runs(const float *in, size_t n, float *totals) {
    const size_t run = my_run(), first = run * RUN + threadIdx.x % TEAM;
    float sum = 0;
#pragma unroll 8
    for (int k = 0; k < RUN; k += TEAM)
        sum += first + k < n ? in[first + k] : 0;
#pragma unroll
    for (int offset = TEAM / 2; offset > 0; offset >>= 1)
        sum += __shfl_down_sync(ALL_LANES, sum, offset, TEAM);
    if (threadIdx.x % TEAM == 0 && first < n)
        totals[run] = sum;
}

static __global__ void scan_runs(const float *in, float *out, size_t n, const float *totals) {
    const int member = threadIdx.x % TEAM;
    const size_t run = my_run(), first = run * RUN + member;
    float carry = run > 0 && run * RUN < n ? totals[run - 1] : 0;
#pragma unroll 4
    for (int k = 0; k < RUN; k += TEAM) {
        float value = first + k < n ? in[first + k] : 0;
#pragma unroll
        for (int offset = 1; offset < TEAM; offset <<= 1) {
            const float left = __shfl_up_sync(ALL_LANES, value, offset, TEAM);
            if (member >= offset)
                value += left;
        }
        if (first + k < n)
            out[first + k] = carry + value;
        carry += __shfl_sync(ALL_LANES, value, TEAM - 1, TEAM);
    }
}

static void scan_level(const float *in, float *out, size_t n, float *totals, cudaStream_t stream) {
    const size_t runs = ceil_div(n, RUN), blocks = ceil_div(n, TILE);
    if (runs > 1) {
        total_runs<<<blocks, THREADS, 0, stream>>>(in, n, totals);
        scan_level(totals, totals, runs, totals + level_floats(runs), stream);
    }
    scan_runs<<<blocks, THREADS, 0, stream>>>(in, out, n, totals);
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return all_levels_bytes(n, RUN);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    scan_level(in, out, n, (float *)workspace, stream);
    return cudaGetLastError();
}
