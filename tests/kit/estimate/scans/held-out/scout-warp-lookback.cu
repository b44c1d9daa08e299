// Lesson 6: a ninth warp looks back while eight load and scan 256 x 24. Limit: waiting, polling.
#include "shared_parts.cuh"

constexpr int WARPS = 8, WORKERS = WARPS * 32, ROWS = 6, TILE = WORKERS * ROWS * 4;
constexpr uint64_t AGGREGATE = 1ull << 32, PREFIX = 2ull << 32;

static __device__ float look_back(const volatile uint64_t *status, int tile, int lane) {
    float sum = 0;
    unsigned found = 0;
    for (int watched = tile - 1 - lane; !found; watched -= 32) {
        uint64_t word;
        do
            word = watched < 0 ? PREFIX : status[watched];
        while (__any_sync(ALL_LANES, word < AGGREGATE));
        found = __ballot_sync(ALL_LANES, word >= PREFIX);
        if (!found || lane < __ffs(found))
            sum += __uint_as_float(word);
    }
    return warp_sum(sum);
}

static __global__ void __launch_bounds__(WORKERS + 32)
    scan_tiles(const float *in, float *out, size_t n, volatile uint64_t *status,
               unsigned *counter) {
    __shared__ float warp_totals[WARPS], tile_prefix;
    const int tile = next_ticket(counter), warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const size_t first = (size_t)tile * TILE + warp * ROWS * 128 + lane * 4;
    float4 items[ROWS];
    float before = 0, total = 0;
    if (warp == WARPS) {
        const float prefix = look_back(status, tile, lane);
        if (lane == 0)
            tile_prefix = prefix;
    } else {
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            items[row] = load4(in, first + row * 128, n);
        float carry = 0;
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            const float4 own = prefix4(items[row]);
            const float inclusive = warp_prefix(own.w);
            items[row] = add4(carry + shift_right(inclusive), own);
            carry += __shfl_sync(ALL_LANES, inclusive, 31);
        }
        if (lane == 0)
            warp_totals[warp] = carry;
        // The warps' totals are written. Only workers wait, so the scout can't delay the aggregate.
        asm volatile("bar.sync 1, %0;" ::"n"(WORKERS) : "memory");
        for (int w = 0; w < WARPS; w++) {
            if (w == warp)
                before = total;
            total += warp_totals[w];
        }
        if (threadIdx.x == 0)
            status[tile] = AGGREGATE | __float_as_uint(total);
    }
    __syncthreads(); // the scout's prefix is written, for the workers to read
    if (warp == WARPS)
        return;
    if (threadIdx.x == 0)
        status[tile] = PREFIX | __float_as_uint(tile_prefix + total);
    before += tile_prefix;
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        store4(out, first + row * 128, n, add4(before, items[row]));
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
    scan_tiles<<<tiles, WORKERS + 32, 0, stream>>>(in, out, n, status,
                                                   (unsigned *)(status + tiles));
    return cudaGetLastError();
}
