// Lesson 6: 192 threads of ten float4s, no tickets, and packed status words. Limit: DRAM, waiting.
// Like CUB, it relies on blocks starting in rising order, and so deadlocks under `reversed`.
#include "striped_scan.cuh"

constexpr int THREADS = 192, ROWS = 10, TILE = STRIPED_TILE(THREADS, ROWS);

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, status_table table) {
    scan_striped_tile<THREADS, ROWS>(in, out, n, table, blockIdx.x);
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return status_table_bytes(ceil_div(n, TILE), 1);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE);
    const status_table table = {(uint64_t *)workspace, 1};
    clear_status_table(table, tiles, stream);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, table);
    return cudaGetLastError();
}
