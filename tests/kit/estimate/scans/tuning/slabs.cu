// Two launches for each slab of 2^20, which stays in L2 between them. Limit: launch cost.
#include "multilevel_scan.cuh"

#define SLAB ((size_t)BLOCKED_THREADS * BLOCKED_TILE)

static __global__ void finish_slab(scan_t *slab, size_t count, const scan_t *totals,
                                   bool follows_a_slab) {
    const scan_t earlier = threadIdx.x < blockIdx.x ? totals[threadIdx.x] : SCAN_IDENTITY;
    const scan_t carry = follows_a_slab ? slab[-1] : SCAN_IDENTITY;
    const scan_t within = block_scan<BLOCKED_THREADS>(earlier, SCAN_IDENTITY).total;
    add_to_tile(slab, range_of_tile(blockIdx.x, count), scan_op(carry, within));
}

size_t scan_tile_size(size_t) {
    return BLOCKED_TILE;
}

size_t scan_workspace_bytes(size_t) {
    return BLOCKED_THREADS * sizeof(scan_t);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    scan_t *const totals = (scan_t *)workspace;
    for (size_t first = 0; first < n; first += SLAB) {
        const size_t count = n - first < SLAB ? n - first : SLAB;
        const size_t tiles = ceil_div(count, BLOCKED_TILE);
        scan_tiles<<<tiles, BLOCKED_THREADS, 0, stream>>>(in + first, out + first, count, totals);
        finish_slab<<<tiles, BLOCKED_THREADS, 0, stream>>>(out + first, count, totals, first > 0);
    }
    return cudaGetLastError();
}
