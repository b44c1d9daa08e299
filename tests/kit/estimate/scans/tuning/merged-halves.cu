// Scans tiles of 512 x 4, then merges runs in pairs, a launch a level. Limit: DRAM, at each level.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 512, TILE = THREADS * 4;
constexpr int MERGE_THREADS = 256, MERGE_ITEMS = TILE / MERGE_THREADS;

static __global__ void scan_tiles(const float *in, float *out, size_t n) {
    const size_t i = (size_t)blockIdx.x * TILE + threadIdx.x * 4;
    const float4 own = prefix4(load4(in, i, n));
    float total;
    store4(out, i, n, add4(block_exclusive<THREADS>(own.w, total), own));
}

// Runs of 2^level tiles are scanned. Each odd run adds the last element of the even run before it,
// which this launch doesn't write. Blocks are given only to the tiles of odd runs.
static __global__ void merge_runs(float *data, size_t n, int level) {
    const size_t pair = blockIdx.x >> level, within = blockIdx.x - (pair << level);
    const size_t run_start = ((2 * pair + 1) << level) * TILE;
    const size_t first = run_start + within * TILE + threadIdx.x;
    const float carry = data[run_start - 1];
#pragma unroll
    for (int k = 0; k < MERGE_ITEMS; k++) {
        const size_t i = first + k * MERGE_THREADS;
        if (i < n)
            data[i] += carry;
    }
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t) {
    return 0;
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *, cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n);
    int level = 0;
    for (size_t run = 1; run < tiles; run *= 2, level++) {
        const size_t rest = tiles % (2 * run);
        const size_t blocks = tiles / (2 * run) * run + (rest > run ? rest - run : 0);
        merge_runs<<<blocks, MERGE_THREADS, 0, stream>>>(out, n, level);
    }
    return cudaGetLastError();
}
