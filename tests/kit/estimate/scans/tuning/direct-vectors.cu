// Lesson 4: no staging. Each of 128 threads loads its own 12 items as three float4s.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 128, VECTORS = 3, TILE = THREADS * VECTORS * 4;

static __global__ void scan_tiles(const float *in, float *out, size_t n, float *sums) {
    const size_t first = (size_t)blockIdx.x * TILE + threadIdx.x * VECTORS * 4;
    float4 v[VECTORS];
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        v[k] = load4(in, first + 4 * k, n);
    float sum = 0, total;
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        v[k] = add4(sum, prefix4(v[k]));
        sum = v[k].w;
    }
    const float before = block_exclusive<THREADS>(sum, total);
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        store4(out, first + 4 * k, n, add4(before, v[k]));
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}

static __global__ void add_sums(float *out, size_t n, const float *sums) {
    const size_t i = (size_t)(blockIdx.x + 1) * TILE + threadIdx.x * 4;
    store4(out, i, n, add4(sums[blockIdx.x], load4(out, i, n)));
}

static void scan_level(const float *in, float *out, size_t n, float *sums, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, sums);
    if (tiles == 1)
        return;
    scan_level(sums, sums, tiles, sums + level_floats(tiles), stream);
    add_sums<<<tiles - 1, TILE / 4, 0, stream>>>(out, n, sums);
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
