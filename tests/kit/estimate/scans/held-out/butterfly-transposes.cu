// Reduce, then scan, where each warp transposes 32 x 32 registers by shuffles. Limit: DRAM, issue.
#include "shared_parts.cuh"

constexpr int THREADS = 128, ITEMS = 32, TILE = THREADS * ITEMS;

// Item k of lane l changes places with item l of lane k, one bit of the two indices a step.
static __device__ __forceinline__ void transpose(float (&items)[ITEMS]) {
#pragma unroll
    for (int step = 0; step < 5; step++) {
        const int bit = 1 << step;
        const bool upper = threadIdx.x & bit;
#pragma unroll
        for (int k = 0; k < ITEMS; k++) {
            if (k & bit)
                continue;
            const float low = items[k], high = items[k | bit];
            const float received = __shfl_xor_sync(ALL_LANES, upper ? low : high, bit);
            items[k] = upper ? received : low;
            items[k | bit] = upper ? high : received;
        }
    }
}

static __global__ void __launch_bounds__(THREADS)
    sum_tiles(const float *in, size_t n, float *sums) {
    const size_t first = (size_t)blockIdx.x * TILE + 4 * threadIdx.x;
    float sum = 0, total;
#pragma unroll
    for (int k = 0; k < ITEMS / 4; k++)
        sum += prefix4(load4(in, first + 4 * THREADS * k, n)).w;
    block_exclusive<THREADS>(sum, total);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, const float *sums) {
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const size_t first = (size_t)blockIdx.x * TILE + warp * 32 * ITEMS + lane;
    const float prefix = blockIdx.x ? sums[blockIdx.x - 1] : 0;
    float items[ITEMS], total;
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        items[k] = first + 32 * k < n ? in[first + 32 * k] : 0;
    transpose(items);
#pragma unroll
    for (int k = 1; k < ITEMS; k++)
        items[k] += items[k - 1];
    const float before = prefix + block_exclusive<THREADS>(items[ITEMS - 1], total);
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        items[k] += before;
    transpose(items);
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        if (first + 32 * k < n)
            out[first + 32 * k] = items[k];
}

static void scan_level(const float *in, float *out, size_t n, float *sums, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE);
    if (tiles > 1) {
        sum_tiles<<<tiles, THREADS, 0, stream>>>(in, n, sums);
        scan_level(sums, sums, tiles, sums + level_floats(tiles), stream);
    }
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, sums);
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return all_levels_bytes(n, TILE);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    scan_level(in, out, n, (float *)workspace, stream);
    return cudaGetLastError();
}
