// A lookback whose 128 threads keep a tile of 62.5 KiB in shared memory. Limit: occupancy.
#include "ticket_scan.cuh"
#include "warp_lookback.cuh"

#define THREADS 128
#define ITEMS 125 // odd, so that rows start in different banks
#define TILE (THREADS * ITEMS)
#define SHARED_BYTES (TILE * sizeof(scan_t))
#define SPACING 1

static __global__ void scan_in_shared(const scan_t *in, scan_t *out, size_t n, status_table table) {
    extern __shared__ scan_t items[];
    const unsigned tile = take_ticket(table);
    const tile_range range = range_of_tile(tile, n, TILE);
#pragma unroll 5
    for (unsigned i = threadIdx.x; i < TILE; i += THREADS)
        items[i] = i < range.count ? in[range.first + i] : SCAN_IDENTITY;
    __syncthreads(); // orders the striped writes before the rows' reads
    scan_t *const row = items + threadIdx.x * ITEMS;
    scan_t sum = SCAN_IDENTITY;
    for (int k = 0; k < ITEMS; k++)
        sum = scan_op(sum, row[k]);
    const scan_result threads = block_scan<THREADS>(sum, SCAN_IDENTITY);
    sum = scan_op(exchange_totals<warp_lookback>(table, tile, threads.total), threads.exclusive);
    for (int k = 0; k < ITEMS; k++)
        row[k] = sum = scan_op(sum, row[k]);
    __syncthreads(); // orders the rows' writes before the striped reads
    for (unsigned i = threadIdx.x; i < range.count; i += THREADS)
        out[range.first + i] = items[i];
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
    cudaFuncSetAttribute(scan_in_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES);
    scan_in_shared<<<tiles, THREADS, SHARED_BYTES, stream>>>(in, out, n, table);
    return cudaGetLastError();
}
