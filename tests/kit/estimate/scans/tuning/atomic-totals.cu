// Lesson 5: warps add into their tile's total atomically, and the last block scans 512 at a time.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 512, ITEMS = 4, TILE = THREADS * ITEMS;

static __global__ void sum_tiles(const float *in, size_t n, unsigned *done, float *sums) {
    __shared__ bool last;
    float sum = 0;
#pragma unroll
    for (int k = 0; k < ITEMS; k++) {
        const size_t i = (size_t)blockIdx.x * TILE + k * THREADS + threadIdx.x;
        if (i < n)
            sum += in[i];
    }
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&sums[blockIdx.x], sum);
    __threadfence(); // releases the sums
    __syncthreads(); // every warp has added
    if (threadIdx.x == 0) {
        last = atomicAdd(done, 1) == gridDim.x - 1;
        __threadfence(); // acquires the other blocks' sums
    }
    __syncthreads(); // `last` is written
    if (!last)
        return;
    float carry = 0, total;
    for (unsigned base = 0; base < gridDim.x; base += THREADS) {
        const unsigned i = base + threadIdx.x;
        const float before = block_exclusive<THREADS>(i < gridDim.x ? sums[i] : 0, total);
        if (i < gridDim.x)
            sums[i] = carry + before;
        carry += total;
    }
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, const float *sums) {
    const size_t i = (size_t)blockIdx.x * TILE + threadIdx.x * ITEMS;
    const float4 v = prefix4(load4(in, i, n));
    float total;
    const float before = block_exclusive<THREADS>(v.w, total);
    store4(out, i, n, add4(sums[blockIdx.x] + before, v));
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return (1 + ceil_div(n, TILE)) * sizeof(float);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE);
    float *const sums = (float *)workspace + 1;
    cudaMemsetAsync(workspace, 0, scan_workspace_bytes(n), stream);
    sum_tiles<<<tiles, THREADS, 0, stream>>>(in, n, (unsigned *)workspace, sums);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, sums);
    return cudaGetLastError();
}
