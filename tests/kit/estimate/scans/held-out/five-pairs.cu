// Reduce, then scan, with five consecutive float2 in each thread. Limit: quarter-sector stores.
#include "shared_parts.cuh"

constexpr int THREADS = 160, PAIRS = 5, TILE = THREADS * PAIRS * 2;

static __device__ float2 load2(const float *data, size_t i, size_t n) {
    if (i + 2 <= n && (uintptr_t)data % 8 == 0)
        return *(const float2 *)(data + i);
    return {i < n ? data[i] : 0, i + 1 < n ? data[i + 1] : 0};
}

static __device__ void store2(float *data, size_t i, size_t n, float2 pair) {
    if (i + 2 <= n && (uintptr_t)data % 8 == 0) {
        *(float2 *)(data + i) = pair;
        return;
    }
    if (i < n)
        data[i] = pair.x;
    if (i + 1 < n)
        data[i + 1] = pair.y;
}

static __global__ void sum_tiles(const float *in, size_t n, float *sums) {
    float sum = 0, total;
#pragma unroll
    for (int k = 0; k < PAIRS; k++) {
        const float2 pair =
            load2(in, (size_t)blockIdx.x * TILE + (k * THREADS + threadIdx.x) * 2, n);
        sum += pair.x + pair.y;
    }
    block_exclusive<THREADS>(sum, total);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, const float *sums) {
    const size_t first = (size_t)blockIdx.x * TILE + threadIdx.x * PAIRS * 2;
    float2 pairs[PAIRS];
#pragma unroll
    for (int k = 0; k < PAIRS; k++)
        pairs[k] = load2(in, first + 2 * k, n);
    float sum = 0, total;
#pragma unroll
    for (int k = 0; k < PAIRS; k++) {
        pairs[k].x += sum;
        sum = pairs[k].y += pairs[k].x;
    }
    float before = block_exclusive<THREADS>(sum, total);
    if (blockIdx.x > 0)
        before += sums[blockIdx.x - 1];
#pragma unroll
    for (int k = 0; k < PAIRS; k++)
        store2(out, first + 2 * k, n, {before + pairs[k].x, before + pairs[k].y});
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
