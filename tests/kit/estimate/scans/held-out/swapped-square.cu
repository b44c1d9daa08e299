// A square of 16 x 16 whose rows are scanned by doubling, with x and y the wrong way round.
// Limit: bank conflicts, then barriers.
#include "shared_parts.cuh"

constexpr int SIDE = 16, TILE = SIDE * SIDE;

static __global__ void scan_tiles(const float *in, float *out, size_t n, float *sums) {
    __shared__ float square[SIDE][SIDE];
    const int x = threadIdx.x, y = threadIdx.y;
    const size_t i = (size_t)blockIdx.x * TILE + y * SIDE + x;
    square[y][x] = i < n ? in[i] : 0;
    __syncthreads(); // the square is written
    for (int offset = 1; offset < SIDE; offset *= 2) {
        const float left = y >= offset ? square[x][y - offset] : 0;
        __syncthreads(); // this step's terms are read
        square[x][y] += left;
        __syncthreads(); // and its sums are written
    }
    float value = square[y][x];
    for (int row = 0; row < y; row++)
        value += square[row][SIDE - 1];
    if (i < n)
        out[i] = value;
    if (x == SIDE - 1 && y == SIDE - 1)
        sums[blockIdx.x] = value;
}

static __global__ void add_offsets(float *out, size_t n, const float *sums) {
    const size_t i = (size_t)(blockIdx.x + 1) * TILE + threadIdx.x;
    if (i < n)
        out[i] += sums[blockIdx.x];
}

static void scan_level(const float *in, float *out, size_t n, float *sums, cudaStream_t stream) {
    const size_t tiles = ceil_div(n, TILE);
    scan_tiles<<<tiles, dim3(SIDE, SIDE), 0, stream>>>(in, out, n, sums);
    if (tiles > 1) {
        scan_level(sums, sums, tiles, sums + level_floats(tiles), stream);
        add_offsets<<<tiles - 1, TILE, 0, stream>>>(out, n, sums);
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
