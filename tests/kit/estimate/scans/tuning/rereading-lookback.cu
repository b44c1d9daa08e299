// Lesson 6: sums a tile of 256 x 32, looks back, and reads it again to scan. Limit: L2, waiting.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 256, ROWS = 8, ROW = WARP_LANES * 4, TILE = THREADS * ROWS * 4;
enum State : unsigned { EMPTY, AGGREGATE, PREFIX };

static __device__ uint64_t pack(State state, float value) {
    return (uint64_t)state << 32 | __float_as_uint(value);
}

// One warp calls it, and gets the sum of all earlier tiles. Lane 0 watches the nearest.
static __device__ float look_back(const volatile uint64_t *status, int tile, int lane) {
    float prefix = 0;
    unsigned finished = 0;
    for (int watched = tile - 1 - lane; !finished; watched -= WARP_LANES) {
        uint64_t word;
        do
            word = watched >= 0 ? status[watched] : pack(PREFIX, 0);
        while (__any_sync(ALL_LANES, word >> 32 == EMPTY));
        finished = __ballot_sync(ALL_LANES, word >> 32 == PREFIX);
        const bool wanted = !finished || lane < __ffs(finished);
        prefix += warp_sum(wanted ? __uint_as_float((unsigned)word) : 0);
    }
    return prefix;
}

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, unsigned *counter,
               volatile uint64_t *status) {
    __shared__ float warp_offsets[THREADS / WARP_LANES];
    const int tile = next_ticket(counter);
    const int warp = threadIdx.x / WARP_LANES, lane = threadIdx.x % WARP_LANES;
    const size_t first = (size_t)tile * TILE + warp * ROWS * ROW + lane * 4;

    // Only the sum is kept, so that a waiting block holds few registers.
    float sum = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const float4 v = load4(in, first + row * ROW, n);
        sum += (v.x + v.y) + (v.z + v.w);
    }
    sum = warp_sum(sum);
    if (lane == 0)
        warp_offsets[warp] = sum;
    __syncthreads(); // orders the writes of the warps' sums before warp 0's reads

    if (warp == 0) {
        const bool has_warp = lane < THREADS / WARP_LANES;
        const float inclusive = warp_prefix(has_warp ? warp_offsets[lane] : 0);
        const float total = __shfl_sync(ALL_LANES, inclusive, WARP_LANES - 1);
        if (lane == 0)
            status[tile] = pack(AGGREGATE, total);
        const float prefix = look_back(status, tile, lane);
        if (lane == 0)
            status[tile] = pack(PREFIX, prefix + total);
        const float offset = prefix + shift_right(inclusive);
        if (has_warp)
            warp_offsets[lane] = offset;
    }
    __syncthreads(); // orders warp 0's writes of the offsets before every warp's read

    // The tile should still be in the cache. Each thread writes only what it has just read.
    float carry = warp_offsets[warp];
    for (int row = 0; row < ROWS; row++) {
        const float4 v = prefix4(load4(in, first + row * ROW, n));
        const float inclusive = warp_prefix(v.w);
        store4(out, first + row * ROW, n, add4(carry + shift_right(inclusive), v));
        carry += __shfl_sync(ALL_LANES, inclusive, WARP_LANES - 1);
    }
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
    scan_tiles<<<ceil_div(n, TILE), THREADS, 0, stream>>>(in, out, n, (unsigned *)workspace,
                                                          (uint64_t *)workspace + 1);
    return cudaGetLastError();
}
