// Reduce, then scan, with 24 consecutive scalars in each thread's registers. Limit: strided stores.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 192, ITEMS = 24, TILE = THREADS * ITEMS;

static __global__ void sum_tiles(const float *in, size_t n, float *sums) {
    const size_t first = (size_t)blockIdx.x * TILE + threadIdx.x * ITEMS;
    float sum = 0, total;
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        sum += first + k < n ? in[first + k] : 0;
    block_exclusive<THREADS>(sum, total);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, const float *sums) {
    const size_t first = (size_t)blockIdx.x * TILE + threadIdx.x * ITEMS;
    float items[ITEMS], total;
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        items[k] = first + k < n ? in[first + k] : 0;
#pragma unroll
    for (int k = 1; k < ITEMS; k++)
        items[k] += items[k - 1];
    float before = block_exclusive<THREADS>(items[ITEMS - 1], total);
    if (blockIdx.x > 0)
        before += sums[blockIdx.x - 1];
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        if (first + k < n)
            out[first + k] = before + items[k];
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
