// Warp-striped tiles of 320 x 18, and one thread that looks back with doubling sleeps.
// Limit: waiting, and oversleeping.
#include "shared_parts.cuh"

constexpr int THREADS = 320, ROWS = 18, TILE = THREADS * ROWS;
constexpr unsigned FIRST_SLEEP_NS = 32, LAST_SLEEP_NS = 1024;
enum State : unsigned { EMPTY, AGGREGATE, PREFIX };

static __device__ void publish(volatile uint64_t *word, State state, float value) {
    *word = (uint64_t)__float_as_uint(value) << 32 | state;
}

static __device__ float look_back(const volatile uint64_t *status, int tile) {
    float prefix = 0;
    while (--tile >= 0) {
        uint64_t word = status[tile];
        for (unsigned ns = FIRST_SLEEP_NS; word == EMPTY; ns = min(2 * ns, LAST_SLEEP_NS)) {
            __nanosleep(ns);
            word = status[tile];
        }
        prefix += __uint_as_float(word >> 32);
        if ((unsigned)word == PREFIX)
            break;
    }
    return prefix;
}

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, uint64_t *status, unsigned *counter) {
    __shared__ float warp_offsets[THREADS / 32];
    const int tile = next_ticket(counter), warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const size_t first = (size_t)tile * TILE + warp * 32 * ROWS + lane;
    float items[ROWS], carry = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        items[row] = first + 32 * row < n ? in[first + 32 * row] : 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        items[row] = carry + warp_prefix(items[row]);
        carry = __shfl_sync(ALL_LANES, items[row], 31);
    }
    if (lane == 0)
        warp_offsets[warp] = carry;
    __syncthreads(); // the warps' sums are written
    if (threadIdx.x == 0) {
        float total = 0;
        for (int w = 0; w < THREADS / 32; w++)
            total += warp_offsets[w];
        publish(status + tile, AGGREGATE, total);
        float prefix = look_back(status, tile);
        publish(status + tile, PREFIX, prefix + total);
        for (int w = 0; w < THREADS / 32; w++) {
            const float sum = warp_offsets[w];
            warp_offsets[w] = prefix;
            prefix += sum;
        }
    }
    __syncthreads(); // the sums have become offsets
    const float offset = warp_offsets[warp];
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        if (first + 32 * row < n)
            out[first + 32 * row] = offset + items[row];
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return ceil_div(n, TILE) * sizeof(uint64_t) + sizeof(unsigned);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE);
    uint64_t *const status = (uint64_t *)workspace;
    cudaMemsetAsync(workspace, 0, scan_workspace_bytes(n), stream);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, status, (unsigned *)(status + tiles));
    return cudaGetLastError();
}
