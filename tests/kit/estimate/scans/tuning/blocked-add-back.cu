// Lesson 4: a copy, tiles of 96 x 10 in place, and an add that stays blocked. Limit: strided adds.
#define BLOCKED_THREADS 96
#define BLOCKED_ITEMS 10

#include "../held-out/shared_parts.cuh"
#include "blocked_tile.cuh"

static __global__ void scan_tiles(float *data, size_t n, float *sums) {
    const float total = scan_tile(data, data, range_of_tile(blockIdx.x, n), 0);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}

static __global__ void add_sums(float *data, size_t n, const float *sums) {
    const size_t first = (size_t)(blockIdx.x + 1) * BLOCKED_TILE + threadIdx.x * BLOCKED_ITEMS;
    const float before = sums[blockIdx.x];
#pragma unroll
    for (int k = 0; k < BLOCKED_ITEMS; k++)
        if (first + k < n)
            data[first + k] += before;
}

static void scan_in_place(float *data, size_t n, float *sums, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, BLOCKED_TILE);
    scan_tiles<<<tiles, BLOCKED_THREADS, 0, stream>>>(data, n, sums);
    if (tiles == 1)
        return;
    scan_in_place(sums, tiles, sums + level_floats(tiles), stream);
    add_sums<<<tiles - 1, BLOCKED_THREADS, 0, stream>>>(data, n, sums);
}

size_t scan_tile_size(size_t) {
    return BLOCKED_TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return all_levels_bytes(n, BLOCKED_TILE);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    if (in != out)
        cudaMemcpyAsync(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice, stream);
    scan_in_place(out, n, (float *)workspace, stream);
    return cudaGetLastError();
}
