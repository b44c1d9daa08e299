// Lesson 6, library style: 128 threads of 23 items, a clearing kernel, and polls that sleep.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 128, ITEMS = 23, TILE = THREADS * ITEMS;
constexpr uint64_t PARTIAL = 1ull << 32, INCLUSIVE = 2ull << 32;

// Word 0 is the ticket counter. 32 inclusive zeros follow, so that no window hangs over the edge.
constexpr int FRONT = 33;

static __global__ void init_status(uint64_t *words, size_t count) {
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        words[i] = i > 0 && i < FRONT ? INCLUSIVE : 0;
}

static __device__ float look_back(volatile uint64_t *status, int tile) {
    float prefix = 0;
    for (int watched = tile - 1 - (int)threadIdx.x;; watched -= 32) {
        uint64_t word = status[watched];
        while (__any_sync(ALL_LANES, word < PARTIAL)) {
            __nanosleep(200);
            word = status[watched];
        }
        const unsigned finished = __ballot_sync(ALL_LANES, word >= INCLUSIVE);
        const bool counts = !finished || threadIdx.x < __ffs(finished);
        prefix += warp_sum(counts ? __uint_as_float(word) : 0);
        if (finished)
            return prefix;
    }
}

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, uint64_t *words) {
    __shared__ float staged[TILE], tile_prefix;
    volatile uint64_t *const status = words + FRONT;
    const int t = threadIdx.x, tile = next_ticket((unsigned *)words);
    const size_t first = (size_t)tile * TILE;
    const int count = min(n - first, (size_t)TILE);
    // Each warp transposes its own part.
    const int striped = t / 32 * 32 * ITEMS + t % 32;
    float items[ITEMS], sum = 0, total;
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        items[k] = striped + 32 * k < count ? in[first + striped + 32 * k] : 0;
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        staged[striped + 32 * k] = items[k];
    __syncwarp(); // the warp's part is written
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        items[k] = sum += staged[t * ITEMS + k];
    float before = block_exclusive<THREADS>(sum, total);
    if (t < 32) {
        if (t == 0)
            status[tile] = PARTIAL | __float_as_uint(total);
        const float prefix = look_back(status, tile);
        if (t == 0) {
            status[tile] = INCLUSIVE | __float_as_uint(prefix + total);
            tile_prefix = prefix;
        }
    }
    __syncthreads(); // tile_prefix is written
    before += tile_prefix;
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        staged[t * ITEMS + k] = before + items[k];
    __syncwarp(); // the warp's results are written
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        if (striped + 32 * k < count)
            out[first + striped + 32 * k] = staged[striped + 32 * k];
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return (FRONT + ceil_div(n, TILE)) * sizeof(uint64_t);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE);
    uint64_t *const words = (uint64_t *)workspace;
    init_status<<<ceil_div(FRONT + tiles, 128), 128, 0, stream>>>(words, FRONT + tiles);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, words);
    return cudaGetLastError();
}
