// Lesson 2: 256 threads loop over Blelloch's pairs in a padded tile of 2,048. Limit: barriers.
#include "../held-out/shared_parts.cuh"
#include "bank_padding.cuh"

constexpr int THREADS = 256, TILE = 2048;

static __global__ void scan_tiles(const float *in, float *out, size_t n, float *sums) {
    __shared__ float tree[PADDED_SLOTS(TILE)];
    const size_t first = (size_t)blockIdx.x * TILE;
    for (int j = threadIdx.x; j < TILE; j += THREADS)
        tree[padded_slot(j)] = first + j < n ? in[first + j] : 0;
    for (int stride = 1, pairs = TILE / 2; pairs > 0; stride *= 2, pairs /= 2) {
        __syncthreads(); // the level below is written
        for (int pair = threadIdx.x; pair < pairs; pair += THREADS) {
            const int right = 2 * stride * (pair + 1) - 1;
            tree[padded_slot(right)] += tree[padded_slot(right - stride)];
        }
    }
    if (threadIdx.x == 0) {
        sums[blockIdx.x] = tree[padded_slot(TILE - 1)];
        tree[padded_slot(TILE - 1)] = 0;
    }
    for (int stride = TILE / 2, pairs = 1; stride > 0; stride /= 2, pairs *= 2) {
        __syncthreads(); // the level above is written
        for (int pair = threadIdx.x; pair < pairs; pair += THREADS) {
            const int right = 2 * stride * (pair + 1) - 1;
            const float sibling = tree[padded_slot(right - stride)];
            tree[padded_slot(right - stride)] = tree[padded_slot(right)];
            tree[padded_slot(right)] += sibling;
        }
    }
    __syncthreads(); // the leaves are written
    // The tree is exclusive, so each element is read again.
    for (int j = threadIdx.x; j < TILE && first + j < n; j += THREADS)
        out[first + j] = tree[padded_slot(j)] + in[first + j];
}

static __global__ void add_sums(float *out, size_t n, const float *sums) {
    const size_t first = (size_t)(blockIdx.x + 1) * TILE;
    for (int j = threadIdx.x; j < TILE && first + j < n; j += THREADS)
        out[first + j] += sums[blockIdx.x];
}

static void scan_level(const float *in, float *out, size_t n, float *sums, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, sums);
    if (tiles == 1)
        return;
    scan_level(sums, sums, tiles, sums + level_floats(tiles), stream);
    add_sums<<<tiles - 1, THREADS, 0, stream>>>(out, n, sums);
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
