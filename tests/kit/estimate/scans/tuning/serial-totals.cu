// Tiles of 128 x 8, whose totals a single thread scans. Limit: that thread's serial carry.
#define BLOCKED_THREADS 128
#define BLOCKED_ITEMS 8
#include "multilevel_scan.cuh"

static __global__ void scan_alone(scan_t *totals, size_t count) {
    scan_t carry = SCAN_IDENTITY;
    for (size_t i = 0; i < count; i++)
        totals[i] = carry = scan_op(carry, totals[i]);
}

size_t scan_tile_size(size_t) {
    return BLOCKED_TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return ceil_div(n, BLOCKED_TILE) * sizeof(scan_t);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, BLOCKED_TILE);
    scan_t *const totals = (scan_t *)workspace;
    scan_tiles<<<tiles, BLOCKED_THREADS, 0, stream>>>(in, out, n, totals);
    scan_alone<<<1, 1, 0, stream>>>(totals, tiles);
    add_to_tiles<<<tiles, BLOCKED_THREADS, 0, stream>>>(out, n, totals);
    return cudaGetLastError();
}
