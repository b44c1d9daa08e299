// The CPU's way: 32,768 threads, each with one long row of the input. Limit: uncoalesced access.
#include "multilevel_scan.cuh"

#define THREADS 128
#define ROWS 32768

static __global__ void total_rows(const scan_t *in, size_t n, size_t length, scan_t *totals) {
    const size_t row = blockIdx.x * THREADS + threadIdx.x;
    scan_t sum = SCAN_IDENTITY;
    for (size_t i = row * length; i < min((row + 1) * length, n); i++)
        sum = scan_op(sum, in[i]);
    totals[row] = sum;
}

static __global__ void scan_each_row(const scan_t *in, scan_t *out, size_t n, size_t length,
                                     const scan_t *totals) {
    const size_t row = blockIdx.x * THREADS + threadIdx.x;
    scan_t sum = row > 0 ? totals[row - 1] : SCAN_IDENTITY;
    for (size_t i = row * length; i < min((row + 1) * length, n); i++)
        out[i] = sum = scan_op(sum, in[i]);
}

size_t scan_tile_size(size_t n) {
    return THREADS * ceil_div(n, ROWS);
}

size_t scan_workspace_bytes(size_t) {
    return ROWS * sizeof(scan_t) + multilevel_workspace_bytes(ROWS);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t length = ceil_div(n, ROWS);
    scan_t *const totals = (scan_t *)workspace;
    total_rows<<<ROWS / THREADS, THREADS, 0, stream>>>(in, n, length, totals);
    multilevel_scan(totals, totals, ROWS, totals + ROWS, stream);
    scan_each_row<<<ROWS / THREADS, THREADS, 0, stream>>>(in, out, n, length, totals);
    return cudaGetLastError();
}
