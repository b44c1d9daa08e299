// Two launches over tiles of 256 x 32: each block adds up all earlier totals. Limit: DRAM, then L2.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 256, ROWS = 8, TILE = THREADS * ROWS * 4;

static __global__ void total_tiles(const float *in, size_t n, float *totals) {
    const size_t first = (size_t)blockIdx.x * TILE + threadIdx.x * 4;
    float sum = 0, total;
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        sum += prefix4(load4(in, first + r * THREADS * 4, n)).w;
    block_exclusive<THREADS>(sum, total);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, const float *totals) {
    float sum = 0, carry;
    for (unsigned i = threadIdx.x; i < blockIdx.x; i += THREADS)
        sum += totals[i];
    block_exclusive<THREADS>(sum, carry);
    for (int r = 0; r < ROWS; r++) {
        const size_t i = (size_t)blockIdx.x * TILE + (r * THREADS + threadIdx.x) * 4;
        const float4 v = prefix4(load4(in, i, n));
        float total;
        store4(out, i, n, add4(carry + block_exclusive<THREADS>(v.w, total), v));
        carry += total;
    }
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return ceil_div(n, TILE) * sizeof(float);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE);
    total_tiles<<<tiles, THREADS, 0, stream>>>(in, n, (float *)workspace);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, (float *)workspace);
    return cudaGetLastError();
}
