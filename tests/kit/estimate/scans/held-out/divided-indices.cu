// The tile's shape is a kernel argument, so every index takes a quotient and a remainder.
// Limit: instruction issue, for those divisions.
#include "shared_parts.cuh"

constexpr int THREADS = 256, ITEMS = 6, TILE = THREADS * ITEMS;

// A row for each thread, with one word of padding.
static __device__ int slot(int j, int items) {
    return j / items * (items + 1) + j % items;
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, float *sums, int items) {
    extern __shared__ float rows[];
    const int tile = THREADS * items;
    const size_t first = (size_t)blockIdx.x * tile;
    for (int j = threadIdx.x; j < tile; j += THREADS)
        rows[slot(j, items)] = first + j < n ? in[first + j] : 0;
    __syncthreads(); // the rows are written
    float *const row = rows + threadIdx.x * (items + 1);
    float sum = 0, total;
    for (int k = 0; k < items; k++)
        sum += row[k];
    float running = block_exclusive<THREADS>(sum, total);
    for (int k = 0; k < items; k++)
        row[k] = running += row[k];
    __syncthreads(); // the rows are scanned
    for (int j = threadIdx.x; j < tile && first + j < n; j += THREADS)
        out[first + j] = rows[slot(j, items)];
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}

static __global__ void add_offsets(float *out, size_t n, const float *sums, size_t tile) {
    const size_t i = tile + (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] += sums[i / tile - 1];
}

static void scan_level(const float *in, float *out, size_t n, float *sums, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE), shared_bytes = THREADS * (ITEMS + 1) * sizeof(float);
    scan_tiles<<<tiles, THREADS, shared_bytes, stream>>>(in, out, n, sums, ITEMS);
    if (tiles > 1) {
        scan_level(sums, sums, tiles, sums + level_floats(tiles), stream);
        add_offsets<<<ceil_div(n - TILE, THREADS), THREADS, 0, stream>>>(out, n, sums, TILE);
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
