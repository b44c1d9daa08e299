// Lesson 2: Blelloch's sweeps in blocks of 1,024, with the active threads chosen by a remainder.
#include "../held-out/shared_parts.cuh"

constexpr int TILE = 1024;

static __global__ void scan_tiles(const float *in, float *out, size_t n, float *sums) {
    extern __shared__ float tree[];
    const int t = threadIdx.x, size = blockDim.x;
    const size_t i = (size_t)blockIdx.x * size + t;
    const float mine = i < n ? in[i] : 0;
    tree[t] = mine;
    for (int d = 1; d < size; d *= 2) {
        __syncthreads(); // the level below is written
        if ((t + 1) % (2 * d) == 0)
            tree[t] += tree[t - d];
    }
    if (t == size - 1) {
        sums[blockIdx.x] = tree[t];
        tree[t] = 0;
    }
    for (int d = size / 2; d > 0; d /= 2) {
        if ((t + 1) % (2 * d) == 0) {
            const float left = tree[t - d];
            tree[t - d] = tree[t];
            tree[t] += left;
        }
        __syncthreads(); // this level is written
    }
    if (i < n)
        out[i] = tree[t] + mine;
}

static __global__ void add_sums(float *out, size_t n, const float *sums) {
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < n)
        out[i] += sums[blockIdx.x - 1];
}

static void scan_level(const float *in, float *out, size_t n, float *sums, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE);
    scan_tiles<<<tiles, TILE, TILE * sizeof(float), stream>>>(in, out, n, sums);
    if (tiles == 1)
        return;
    scan_level(sums, sums, tiles, sums + level_floats(tiles), stream);
    add_sums<<<tiles, TILE, 0, stream>>>(out, n, sums);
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
