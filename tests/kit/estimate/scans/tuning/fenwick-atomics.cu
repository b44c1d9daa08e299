// Tiles of 512 add their totals into a Fenwick tree, and a second launch queries it.
// Limit: atomics on the few nodes near the root.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 128, TILE = THREADS * 4;

// Node k, counted from 1, holds the sum of the (k & -k) tiles before tile k.
static __global__ void build_tree(const float *in, size_t n, float *tree) {
    const float4 v = load4(in, (size_t)blockIdx.x * TILE + threadIdx.x * 4, n);
    float total;
    block_exclusive<THREADS>(prefix4(v).w, total);
    if (threadIdx.x == 0)
        for (unsigned node = blockIdx.x + 1; node < gridDim.x; node += node & -node)
            atomicAdd(tree + node, total);
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, const float *tree) {
    const size_t i = (size_t)blockIdx.x * TILE + threadIdx.x * 4;
    const float4 v = prefix4(load4(in, i, n));
    // Each set bit of the tile's number names a node, and a lane fetches it.
    const unsigned lane = threadIdx.x % 32, upper_bits = blockIdx.x >> lane;
    const float earlier = warp_sum(upper_bits & 1 ? tree[upper_bits << lane] : 0);
    float total;
    store4(out, i, n, add4(earlier + block_exclusive<THREADS>(v.w, total), v));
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
    cudaMemsetAsync(workspace, 0, scan_workspace_bytes(n), stream);
    build_tree<<<tiles, THREADS, 0, stream>>>(in, n, (float *)workspace);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, (float *)workspace);
    return cudaGetLastError();
}
