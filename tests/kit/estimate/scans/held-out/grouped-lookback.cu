// Lesson 6: tiles of 256 x 16 look back within their group of 32, then over groups. Limit: waiting.
#include "shared_parts.cuh"

constexpr int THREADS = 256, VECTORS = 4, TILE = THREADS * VECTORS * 4, GROUP = 32;
constexpr uint64_t PARTIAL = 1ull << 32, INCLUSIVE = 2ull << 32;

// One warp calls it. A group's last tile speaks for the group.
static __device__ float look_back(volatile uint64_t *tiles, volatile uint64_t *groups, int tile,
                                  float total) {
    const int lane = threadIdx.x, group = tile / GROUP, place = tile % GROUP;
    const bool speaks = lane == 0 && place == GROUP - 1;
    if (lane == 0)
        tiles[tile] = PARTIAL | __float_as_uint(total);
    uint64_t word = lane < place ? 0 : PARTIAL;
    while (word < PARTIAL)
        word = tiles[group * GROUP + lane];
    float prefix = warp_sum(__uint_as_float(word));
    if (speaks)
        groups[group] = PARTIAL | __float_as_uint(prefix + total);
    unsigned votes = 0;
    for (int watched = group - 1 - lane; !votes; watched -= 32) {
        word = watched < 0 ? INCLUSIVE : 0;
        while (word < PARTIAL)
            word = groups[watched];
        votes = __ballot_sync(ALL_LANES, word >= INCLUSIVE);
        prefix += warp_sum(!votes || lane < __ffs(votes) ? __uint_as_float(word) : 0);
    }
    if (speaks)
        groups[group] = INCLUSIVE | __float_as_uint(prefix + total);
    return prefix;
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, uint64_t *words) {
    __shared__ float prefix;
    const int tile = next_ticket((unsigned *)words);
    const size_t first = (size_t)tile * TILE + threadIdx.x * VECTORS * 4;
    float4 v[VECTORS];
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        v[k] = load4(in, first + 4 * k, n);
    float sum = 0, total;
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        v[k] = add4(sum, prefix4(v[k]));
        sum = v[k].w;
    }
    const float before = block_exclusive<THREADS>(sum, total);
    if (threadIdx.x < 32) {
        const float found = look_back(words + GROUP, words + GROUP + gridDim.x, tile, total);
        if (threadIdx.x == 0)
            prefix = found;
    }
    __syncthreads(); // the prefix is written
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        store4(out, first + 4 * k, n, add4(prefix + before, v[k]));
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return (GROUP + ceil_div(n, TILE) + ceil_div(n, TILE * GROUP)) * sizeof(uint64_t);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    cudaMemsetAsync(workspace, 0, scan_workspace_bytes(n), stream);
    scan_tiles<<<ceil_div(n, TILE), THREADS, 0, stream>>>(in, out, n, (uint64_t *)workspace);
    return cudaGetLastError();
}
