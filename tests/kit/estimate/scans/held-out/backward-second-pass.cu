// Tree-reduce tiles of 512 x 6, then scan them last to first, to reuse L2. Limit: DRAM, barriers.
#include "shared_parts.cuh"

constexpr int THREADS = 512, ROWS = 6, TILE = THREADS * ROWS;

// For full tiles only: nothing needs the last tile's total.
static __global__ void reduce_tiles(const float *in, float *totals) {
    __shared__ float tree[THREADS];
    in += (size_t)blockIdx.x * TILE;
    float sum = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        sum += in[row * THREADS + threadIdx.x];
    tree[threadIdx.x] = sum;
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads(); // the upper half is written, before the lower half reads it
        if (threadIdx.x < half)
            tree[threadIdx.x] += tree[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        totals[blockIdx.x] = tree[0];
}

// Low blocks tend to start first, so they take the tiles read last. Any order is correct.
static __global__ void __launch_bounds__(THREADS)
    scan_tiles_backward(const float *in, float *out, size_t n, const float *scanned_totals) {
    const size_t tile = gridDim.x - 1 - blockIdx.x, first = tile * TILE + threadIdx.x;
    float items[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        items[row] = first + row * THREADS < n ? in[first + row * THREADS] : 0;
    float carry = tile > 0 ? scanned_totals[tile - 1] : 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        float total;
        const float inclusive = block_exclusive<THREADS>(items[row], total) + items[row];
        if (first + row * THREADS < n)
            out[first + row * THREADS] = carry + inclusive;
        carry += total;
    }
}

static void scan_level(const float *in, float *out, size_t n, float *totals, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE);
    if (tiles > 1) {
        reduce_tiles<<<tiles - 1, THREADS, 0, stream>>>(in, totals);
        scan_level(totals, totals, tiles - 1, totals + level_floats(tiles), stream);
    }
    scan_tiles_backward<<<tiles, THREADS, 0, stream>>>(in, out, n, totals);
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return all_levels_bytes(n, TILE);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    scan_level(in, out, n, (float *)workspace, stream);
    return cudaGetLastError();
}
