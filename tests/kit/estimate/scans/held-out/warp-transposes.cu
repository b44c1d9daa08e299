// Lesson 4: each of 16 warps transposes its own 32 x 8, and the add takes float4s. Limit: DRAM.
#include "shared_parts.cuh"

constexpr int THREADS = 512, ITEMS = 8, TILE = THREADS * ITEMS, ADD_THREADS = TILE / 4;

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, float *sums) {
    __shared__ float staged[THREADS / 32][ITEMS][33];
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const size_t first = (size_t)blockIdx.x * TILE + warp * 32 * ITEMS + lane;
    float *const own = &staged[warp][lane * ITEMS / 32][lane * ITEMS % 32];
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        staged[warp][k][lane] = first + 32 * k < n ? in[first + 32 * k] : 0;
    __syncwarp(); // the warp's rows are loaded
    float items[ITEMS], sum = 0, total;
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        items[k] = sum += own[k];
    const float before = block_exclusive<THREADS>(sum, total);
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        own[k] = before + items[k];
    __syncwarp(); // the warp's results are written
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        if (first + 32 * k < n)
            out[first + 32 * k] = staged[warp][k][lane];
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}

static __global__ void add_sums(float *out, size_t n, const float *sums) {
    const size_t i = (size_t)(blockIdx.x + 1) * TILE + 4 * threadIdx.x;
    store4(out, i, n, add4(sums[blockIdx.x], load4(out, i, n)));
}

static void scan_level(const float *in, float *out, size_t n, float *sums, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, sums);
    if (tiles == 1)
        return;
    scan_level(sums, sums, tiles, sums + level_floats(tiles), stream);
    add_sums<<<tiles - 1, ADD_THREADS, 0, stream>>>(out, n, sums);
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
