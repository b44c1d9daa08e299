// Lesson 2: 24 warps scan in shared memory, without shuffles, and add back. Limit: bytes in flight.
#include "shared_parts.cuh"

constexpr int TILE = 768, WARPS = TILE / 32;

// A row has 16 zeros before its 32 values, so no step needs a condition.
static __device__ float scan_in_row(float *row, float value) {
    const int lane = threadIdx.x % 32;
    if (lane < 16)
        row[lane] = 0;
#pragma unroll
    for (int offset = 1; offset < 32; offset <<= 1) {
        row[16 + lane] = value;
        __syncwarp(); // this step's values are written
        value += row[16 + lane - offset];
        __syncwarp(); // and read, before the next step writes them
    }
    return value;
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, float *totals) {
    __shared__ float rows[WARPS][48], sums[WARPS];
    const int t = threadIdx.x, warp = t / 32;
    const size_t i = (size_t)blockIdx.x * TILE + t;
    float value = scan_in_row(rows[warp], i < n ? in[i] : 0);
    if (t % 32 == 31)
        sums[warp] = value;
    __syncthreads(); // the warps' sums are written
    if (warp == 0) {
        const float scanned = scan_in_row(rows[0], t < WARPS ? sums[t] : 0);
        if (t < WARPS)
            sums[t] = scanned;
    }
    __syncthreads(); // and scanned
    if (warp > 0)
        value += sums[warp - 1];
    if (i < n)
        out[i] = value;
    if (t == TILE - 1)
        totals[blockIdx.x] = value;
}

static __global__ void add_totals(float *out, size_t n, const float *totals) {
    const size_t i = (size_t)(blockIdx.x + 1) * TILE + threadIdx.x;
    if (i < n)
        out[i] += totals[blockIdx.x];
}

static void scan_level(const float *in, float *out, size_t n, float *totals, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE);
    scan_tiles<<<tiles, TILE, 0, stream>>>(in, out, n, totals);
    if (tiles == 1)
        return;
    scan_level(totals, totals, tiles, totals + level_floats(tiles), stream);
    add_totals<<<tiles - 1, TILE, 0, stream>>>(out, n, totals);
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return all_levels_bytes(n, TILE);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    scan_level(in, out, n, (float *)workspace, stream);
    return cudaGetLastError();
}
