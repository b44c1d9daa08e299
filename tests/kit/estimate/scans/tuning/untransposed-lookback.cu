// A warp lookback whose threads load and store 12 consecutive scalars. Limit: strided access.
#include "ticket_scan.cuh"
#include "warp_lookback.cuh"

#define THREADS 256
#define ITEMS 12
#define TILE (THREADS * ITEMS)
#define SPACING 4

static __global__ void scan_untransposed(const scan_t *in, scan_t *out, size_t n,
                                         status_table table) {
    const unsigned tile = take_ticket(table);
    const size_t first = (size_t)tile * TILE + threadIdx.x * ITEMS;
    scan_t items[ITEMS];
    for (int k = 0; k < ITEMS; k++)
        items[k] = first + k < n ? in[first + k] : SCAN_IDENTITY;
    for (int k = 1; k < ITEMS; k++)
        items[k] = scan_op(items[k - 1], items[k]);
    const scan_result threads = block_scan<THREADS>(items[ITEMS - 1], SCAN_IDENTITY);
    const scan_t before =
        scan_op(exchange_totals<warp_lookback>(table, tile, threads.total), threads.exclusive);
    for (int k = 0; k < ITEMS; k++)
        if (first + k < n)
            out[first + k] = scan_op(before, items[k]);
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
    scan_untransposed<<<tiles, THREADS, 0, stream>>>(in, out, n, table);
    return cudaGetLastError();
}
