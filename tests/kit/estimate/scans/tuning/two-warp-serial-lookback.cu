// A serial lookback over tiles of 64 x 4, with 32 blocks on each SM. Limit: waiting.
#define BLOCKED_THREADS 64
#define BLOCKED_ITEMS 4
#include "ticket_scan.cuh"

size_t scan_tile_size(size_t) {
    return BLOCKED_TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return ticket_workspace_bytes(n);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    return ticket_scan<serial_lookback>(in, out, n, workspace, stream);
}
