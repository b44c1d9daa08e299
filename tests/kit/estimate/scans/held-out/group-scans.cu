// Lesson 3: cooperative groups in blocks of 896, and a grid-stride add. Limit: bytes in flight.
#include "shared_parts.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

constexpr int TILE = 896, WARPS = TILE / 32, ADD_THREADS = 256;
constexpr size_t MOST_ADD_BLOCKS = 4096;

static __global__ void scan_tiles(const float *in, float *out, size_t n, float *sums) {
    __shared__ float warp_sums[WARPS];
    const cg::thread_block block = cg::this_thread_block();
    const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    const unsigned lane = warp.thread_rank(), rank = warp.meta_group_rank();
    const size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    float value = cg::inclusive_scan(warp, i < n ? in[i] : 0.0f);
    if (lane == 31)
        warp_sums[rank] = value;
    block.sync(); // the warps' sums are written
    if (rank == 0) {
        const float scanned = cg::inclusive_scan(warp, lane < WARPS ? warp_sums[lane] : 0.0f);
        if (lane < WARPS)
            warp_sums[lane] = scanned;
    }
    block.sync(); // and scanned
    if (rank > 0)
        value += warp_sums[rank - 1];
    if (i < n)
        out[i] = value;
    if (threadIdx.x == TILE - 1)
        sums[blockIdx.x] = value;
}

static __global__ void add_sums(float *out, size_t n, const float *sums) {
    const size_t step = (size_t)gridDim.x * blockDim.x;
    for (size_t i = TILE + blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step)
        out[i] += sums[i / TILE - 1];
}

static void scan_level(const float *in, float *out, size_t n, float *sums, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE);
    scan_tiles<<<tiles, TILE, 0, stream>>>(in, out, n, sums);
    if (tiles == 1)
        return;
    scan_level(sums, sums, tiles, sums + level_floats(tiles), stream);
    const size_t blocks = min(ceil_div(n - TILE, ADD_THREADS), MOST_ADD_BLOCKS);
    add_sums<<<blocks, ADD_THREADS, 0, stream>>>(out, n, sums);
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
