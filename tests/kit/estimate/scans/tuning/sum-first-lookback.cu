// Lesson 6: sums a shared tile of 256 x 44, looks back, and only then scans. Limit: DRAM, waiting.
#include "../held-out/shared_parts.cuh"
#include "ticket_scan.cuh"
#include "warp_lookback.cuh"

// An odd number of vectors for each thread spares the padding.
constexpr int THREADS = 256, VECTORS = 11, TILE = 4 * THREADS * VECTORS;
constexpr unsigned SPACING = 4; // a sector for each status

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, status_table table) {
    __shared__ float4 parked[THREADS * VECTORS];
    const unsigned tile = take_ticket(table);
    const size_t first = (size_t)tile * TILE + 4 * threadIdx.x;
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        parked[k * THREADS + threadIdx.x] = load4(in, first + 4 * k * THREADS, n);
    __syncthreads(); // the tile is loaded
    float4 *const own = parked + threadIdx.x * VECTORS;
    float sum = 0, total;
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        sum += prefix4(own[k]).w;
    float running = block_exclusive<THREADS>(sum, total);
    running += exchange_totals<warp_lookback>(table, tile, total);
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        const float4 scanned = add4(running, prefix4(own[k]));
        own[k] = scanned;
        running = scanned.w;
    }
    __syncthreads(); // the results are written
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        store4(out, first + 4 * k * THREADS, n, parked[k * THREADS + threadIdx.x]);
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return status_table_bytes(ceil_div(n, TILE), SPACING);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE);
    const status_table table = {(uint64_t *)workspace, SPACING};
    clear_status_table(table, tiles, stream);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, table);
    return cudaGetLastError();
}
