// Two float4s for each of 512 threads, and a window of 64 packed status words. Limit: waiting.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 512, TILE = THREADS * 8;
constexpr uint64_t AGGREGATE = 1ull << 32, PREFIX = 2ull << 32;

static __device__ uint64_t peek(const volatile uint64_t *status, int tile) {
    return tile >= 0 ? status[tile] : PREFIX;
}

// Each lane watches two neighbouring tiles.
static __device__ float look_back(const volatile uint64_t *status, int tile) {
    float prefix = 0;
    for (int watched = tile - 1 - 2 * (int)threadIdx.x;; watched -= 64) {
        uint64_t nearer, farther;
        do {
            nearer = peek(status, watched);
            farther = peek(status, watched - 1);
        } while (__any_sync(ALL_LANES, nearer < AGGREGATE || farther < AGGREGATE));
        const float pair =
            __uint_as_float(nearer) + (nearer >= PREFIX ? 0 : __uint_as_float(farther));
        const unsigned done = __ballot_sync(ALL_LANES, nearer >= PREFIX || farther >= PREFIX);
        prefix += warp_sum(done & ((1u << threadIdx.x) - 1) ? 0 : pair);
        if (done)
            return prefix;
    }
}

// Word 0 is the ticket counter, and the tiles' statuses follow.
static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, uint64_t *words) {
    __shared__ float tile_prefix;
    volatile uint64_t *const status = words + 1;
    const int tile = next_ticket((unsigned *)words);
    const size_t i = (size_t)tile * TILE + threadIdx.x * 8;
    const float4 a = load4(in, i, n), b = load4(in, i + 4, n);
    const float4 low = prefix4(a), high = add4(low.w, prefix4(b));
    float total;
    const float before = block_exclusive<THREADS>(high.w, total);
    if (threadIdx.x < 32) {
        if (threadIdx.x == 0)
            status[tile] = AGGREGATE | __float_as_uint(total);
        const float prefix = look_back(status, tile);
        if (threadIdx.x == 0) {
            status[tile] = PREFIX | __float_as_uint(prefix + total);
            tile_prefix = prefix;
        }
    }
    __syncthreads(); // tile_prefix is written
    store4(out, i, n, add4(tile_prefix + before, low));
    store4(out, i + 4, n, add4(tile_prefix + before, high));
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return (1 + ceil_div(n, TILE)) * sizeof(uint64_t);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    cudaMemsetAsync(workspace, 0, scan_workspace_bytes(n), stream);
    scan_tiles<<<ceil_div(n, TILE), THREADS, 0, stream>>>(in, out, n, (uint64_t *)workspace);
    return cudaGetLastError();
}
