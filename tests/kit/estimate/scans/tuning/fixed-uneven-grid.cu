// Reduce, then scan, always by 160 blocks of 640 threads with two items each.
// Limit: bytes in flight, and a grid that loads the SMs unevenly.
#include "../held-out/shared_parts.cuh"

constexpr int BLOCKS = 160, THREADS = 640, TILE = THREADS * 2;

static __global__ void sum_shares(const float *in, size_t n, size_t share, float *sums) {
    const size_t begin = blockIdx.x * share, end = min(begin + share, n);
    float sum = 0, total;
#pragma unroll 4
    for (size_t i = begin + threadIdx.x; i < end; i += THREADS)
        sum += in[i];
    block_exclusive<THREADS>(sum, total);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}

static __global__ void scan_sums(float *sums) {
    float total;
    sums[threadIdx.x] = block_exclusive<BLOCKS>(sums[threadIdx.x], total);
}

static __global__ void scan_shares(const float *in, float *out, size_t n, size_t share,
                                   const float *offsets) {
    const size_t begin = blockIdx.x * share, end = min(begin + share, n);
    float carry = offsets[blockIdx.x];
    for (size_t base = begin; base < end; base += TILE) {
        const size_t i = base + threadIdx.x, j = i + THREADS;
        const float a = i < end ? in[i] : 0, b = j < end ? in[j] : 0;
        float total_a, total_b;
        const float scanned_a = block_exclusive<THREADS>(a, total_a) + a;
        const float scanned_b = block_exclusive<THREADS>(b, total_b) + b + total_a;
        if (i < end)
            out[i] = carry + scanned_a;
        if (j < end)
            out[j] = carry + scanned_b;
        carry += total_a + total_b;
    }
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t) {
    return BLOCKS * sizeof(float);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t share = ceil_div(ceil_div(n, TILE), BLOCKS) * TILE;
    float *const sums = (float *)workspace;
    sum_shares<<<BLOCKS, THREADS, 0, stream>>>(in, n, share, sums);
    scan_sums<<<1, BLOCKS, 0, stream>>>(sums);
    scan_shares<<<BLOCKS, THREADS, 0, stream>>>(in, out, n, share, sums);
    return cudaGetLastError();
}
