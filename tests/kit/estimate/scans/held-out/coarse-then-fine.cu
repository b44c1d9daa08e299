// Sums groups of 20 tiles, a warp to a tile, then scans each tile by 96 x 16. Limit: DRAM.
#include "shared_parts.cuh"

constexpr int THREADS = 96, VECTORS = 4, TILE = THREADS * VECTORS * 4;
constexpr int GROUP = 20, TOTALS_THREADS = 768;

// Leaves each tile's prefix within its group, and the group's total.
static __global__ void __launch_bounds__(GROUP * 32)
    sum_groups(const float *in, size_t n, float *offsets, float *totals) {
    __shared__ float sums[GROUP];
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const size_t first = ((size_t)blockIdx.x * GROUP + warp) * TILE + 4 * lane;
    float sum = 0;
#pragma unroll 4
    for (int row = 0; row < TILE / 128; row++)
        sum += prefix4(load4(in, first + 128 * row, n)).w;
    sum = warp_sum(sum);
    if (lane == 0)
        sums[warp] = sum;
    __syncthreads(); // the tiles' sums are written
    if (warp > 0)
        return;
    const float inclusive = warp_prefix(lane < GROUP ? sums[lane] : 0);
    const float exclusive = shift_right(inclusive);
    if (lane < GROUP)
        offsets[(size_t)blockIdx.x * GROUP + lane] = exclusive;
    if (lane == GROUP - 1)
        totals[blockIdx.x] = inclusive;
}

static __global__ void __launch_bounds__(TOTALS_THREADS) scan_totals(float *totals, size_t groups) {
    float carry = 0, total;
    for (size_t first = 0; first < groups; first += 4 * TOTALS_THREADS) {
        const size_t i = first + 4 * threadIdx.x;
        const float4 v = prefix4(load4(totals, i, groups));
        store4(totals, i, groups, add4(carry + block_exclusive<TOTALS_THREADS>(v.w, total), v));
        carry += total;
    }
}

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, const float *offsets, const float *totals) {
    const unsigned group = blockIdx.x / GROUP;
    const size_t first = (size_t)blockIdx.x * TILE + 4 * threadIdx.x;
    float4 v[VECTORS];
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        v[k] = load4(in, first + 4 * THREADS * k, n);
    float carry = (group ? totals[group - 1] : 0) + offsets[blockIdx.x], total;
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        v[k] = prefix4(v[k]);
        const float before = block_exclusive<THREADS>(v[k].w, total);
        store4(out, first + 4 * THREADS * k, n, add4(carry + before, v[k]));
        carry += total;
    }
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    const size_t groups = ceil_div(n, TILE * GROUP);
    return (level_floats(groups) + groups * GROUP) * sizeof(float);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t groups = ceil_div(n, TILE * GROUP);
    float *const totals = (float *)workspace, *const offsets = totals + level_floats(groups);
    sum_groups<<<groups, GROUP * 32, 0, stream>>>(in, n, offsets, totals);
    if (groups > 2) // the last group's total is never read
        scan_totals<<<1, TOTALS_THREADS, 0, stream>>>(totals, groups - 1);
    scan_tiles<<<ceil_div(n, TILE), THREADS, 0, stream>>>(in, out, n, offsets, totals);
    return cudaGetLastError();
}
