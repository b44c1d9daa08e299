// Scan, then add back, with three consecutive scalars a thread. Limit: DRAM, for two round trips.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 256, TILE = THREADS * 3;

static __global__ void scan_tiles(const float *in, float *out, size_t n, float *sums) {
    const size_t i = (size_t)blockIdx.x * TILE + threadIdx.x * 3;
    const float a = i < n ? in[i] : 0;
    const float b = i + 1 < n ? in[i + 1] : 0;
    const float c = i + 2 < n ? in[i + 2] : 0;
    float total;
    const float before = block_exclusive<THREADS>(a + b + c, total);
    if (i < n)
        out[i] = before + a;
    if (i + 1 < n)
        out[i + 1] = before + a + b;
    if (i + 2 < n)
        out[i + 2] = before + a + b + c;
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}

static __global__ void add_offsets(float *out, size_t n, const float *sums) {
    const size_t i = (size_t)(blockIdx.x + 1) * TILE + threadIdx.x * 3;
    const float offset = sums[blockIdx.x];
    for (int k = 0; k < 3; k++)
        if (i + k < n)
            out[i + k] += offset;
}

static void scan_level(const float *in, float *out, size_t n, float *sums, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, sums);
    if (tiles > 1) {
        scan_level(sums, sums, tiles, sums + level_floats(tiles), stream);
        add_offsets<<<tiles - 1, THREADS, 0, stream>>>(out, n, sums);
    }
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
