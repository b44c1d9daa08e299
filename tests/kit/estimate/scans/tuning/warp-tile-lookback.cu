// Lesson 6: each warp draws its own tile of 32 x 28 and looks back, barrier-free. Limit: waiting.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 128, ROWS = 7, ROW = 32 * 4, TILE = ROWS * ROW;
constexpr uint64_t AGGREGATE = 1ull << 32, PREFIX = 2ull << 32;

// Lane 0 watches the nearest tile. The whole window is read again until all of it is ready.
static __device__ float look_back(const volatile uint64_t *status, int tile, int lane) {
    float sum = 0;
    for (int watched = tile - 1 - lane;; watched -= 32) {
        uint64_t word;
        do
            word = watched < 0 ? PREFIX : status[watched];
        while (__any_sync(ALL_LANES, word < AGGREGATE));
        const unsigned finished = __ballot_sync(ALL_LANES, word >= PREFIX);
        if (!finished || lane < __ffs(finished))
            sum += __uint_as_float((unsigned)word);
        if (finished)
            return warp_sum(sum);
    }
}

static __global__ void __launch_bounds__(THREADS)
    scan_warp_tiles(const float *in, float *out, size_t n, unsigned *counter,
                    volatile uint64_t *status) {
    const int lane = threadIdx.x % 32;
    const int tile = __shfl_sync(ALL_LANES, lane == 0 ? atomicAdd(counter, 1) : 0, 0);
    if ((size_t)tile * TILE >= n)
        return;
    const size_t first = (size_t)tile * TILE + lane * 4;
    float4 rows[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        rows[r] = load4(in, first + r * ROW, n);

    float total = 0;
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        rows[r] = prefix4(rows[r]);
        const float inclusive = warp_prefix(rows[r].w);
        rows[r] = add4(total + shift_right(inclusive), rows[r]);
        total += __shfl_sync(ALL_LANES, inclusive, 31);
    }

    if (lane == 0)
        status[tile] = AGGREGATE | __float_as_uint(total);
    const float before = look_back(status, tile, lane);
    if (lane == 0)
        status[tile] = PREFIX | __float_as_uint(before + total);

#pragma unroll
    for (int r = 0; r < ROWS; r++)
        store4(out, first + r * ROW, n, add4(before, rows[r]));
}

size_t scan_tile_size(size_t) {
    return TILE;
}

// The ticket counter, then a status word for each tile.
size_t scan_workspace_bytes(size_t n) {
    return (1 + ceil_div(n, TILE)) * sizeof(uint64_t);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t blocks = ceil_div(n, TILE * (THREADS / 32));
    cudaMemsetAsync(workspace, 0, scan_workspace_bytes(n), stream);
    scan_warp_tiles<<<blocks, THREADS, 0, stream>>>(in, out, n, (unsigned *)workspace,
                                                    (uint64_t *)workspace + 1);
    return cudaGetLastError();
}
