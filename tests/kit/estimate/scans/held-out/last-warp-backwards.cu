// Lesson 5: all 512 threads fence, and one warp of the last block scans totals. Limit: that warp.
#define BLOCKED_THREADS 512
#define BLOCKED_ITEMS 12

#include "last_block.cuh"
#include "shared_parts.cuh"

static __global__ void __launch_bounds__(BLOCKED_THREADS)
    reduce_tiles(const float *in, size_t n, tile_totals work) {
    __shared__ bool is_last;
    const tile_range range = range_of_tile(blockIdx.x, n);
    float sum = 0, total;
    for (unsigned j = threadIdx.x; j < range.count; j += BLOCKED_THREADS)
        sum += in[range.first + j];
    block_exclusive<BLOCKED_THREADS>(sum, total);
    if (threadIdx.x == 0)
        work.totals[blockIdx.x] = total;
    __threadfence(); // releases the total before the count
    if (threadIdx.x == 0)
        is_last = atomicAdd(work.finished, 1) == gridDim.x - 1;
    __threadfence(); // acquires the other blocks' totals after it
    __syncthreads(); // thread 0 has acquired them, and written is_last
    if (!is_last || threadIdx.x >= 32)
        return;
    float carry = 0;
    for (unsigned first = 0; first < gridDim.x; first += 32) {
        const unsigned i = first + threadIdx.x;
        const scan_result scanned = warp_scan(i < gridDim.x ? work.totals[i] : 0);
        if (i < gridDim.x)
            work.totals[i] = carry + scanned.exclusive;
        carry += scanned.total;
    }
}

// From the last tile to the first, to begin with those that are still in L2.
static __global__ void __launch_bounds__(BLOCKED_THREADS)
    scan_tiles(const float *in, float *out, size_t n, const float *prefixes) {
    const unsigned tile = gridDim.x - 1 - blockIdx.x;
    scan_tile(in, out, range_of_tile(tile, n), prefixes[tile]);
}

size_t scan_tile_size(size_t) {
    return BLOCKED_TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return tile_totals_bytes(n);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, BLOCKED_TILE);
    const tile_totals work = tile_totals_in(workspace);
    cudaMemsetAsync(work.finished, 0, sizeof *work.finished, stream);
    reduce_tiles<<<tiles, BLOCKED_THREADS, 0, stream>>>(in, n, work);
    scan_tiles<<<tiles, BLOCKED_THREADS, 0, stream>>>(in, out, n, work.totals);
    return cudaGetLastError();
}
