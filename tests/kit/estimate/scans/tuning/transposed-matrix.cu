// Transposes rows of 128 into the workspace, so that a thread's walk along one is coalesced, and
// transposes them back. Limit: DRAM, for three round trips, and the serial walks at small sizes.
#include "../held-out/shared_parts.cuh"

constexpr int WIDTH = 128, SIDE = 32, STEP = 8, WALKERS = 128;

// The rows, padded with zeros to whole squares.
static size_t padded_rows(size_t n) {
    return ceil_div(n, WIDTH * SIDE) * SIDE;
}

static __global__ void rows_to_columns(const float *in, size_t n, float *matrix, size_t rows) {
    __shared__ float square[SIDE][SIDE + 1];
    const size_t top = (size_t)blockIdx.x * SIDE, left = blockIdx.y * SIDE;
    for (int y = threadIdx.y; y < SIDE; y += STEP) {
        const size_t i = (top + y) * WIDTH + left + threadIdx.x;
        square[y][threadIdx.x] = i < n ? in[i] : 0;
    }
    __syncthreads(); // the square is written by rows, before it is read by columns
    for (int y = threadIdx.y; y < SIDE; y += STEP)
        matrix[(left + y) * rows + top + threadIdx.x] = square[threadIdx.x][y];
}

static __global__ void walk_rows(float *matrix, size_t rows, float *totals) {
    const size_t row = (size_t)blockIdx.x * WALKERS + threadIdx.x;
    if (row >= rows)
        return;
    float sum = 0;
    for (int column = 0; column < WIDTH; column++) {
        sum += matrix[column * rows + row];
        matrix[column * rows + row] = sum;
    }
    totals[row] = sum;
}

static __global__ void columns_to_rows(const float *matrix, size_t rows, const float *totals,
                                       float *out, size_t n) {
    __shared__ float square[SIDE][SIDE + 1];
    const size_t top = (size_t)blockIdx.x * SIDE, left = blockIdx.y * SIDE;
    const size_t row = top + threadIdx.x;
    const float before = row > 0 ? totals[row - 1] : 0;
    for (int y = threadIdx.y; y < SIDE; y += STEP)
        square[threadIdx.x][y] = before + matrix[(left + y) * rows + row];
    __syncthreads(); // the square is written by columns, before it is read by rows
    for (int y = threadIdx.y; y < SIDE; y += STEP) {
        const size_t i = (top + y) * WIDTH + left + threadIdx.x;
        if (i < n)
            out[i] = square[y][threadIdx.x];
    }
}

static void scan_level(const float *in, float *out, size_t n, float *matrix, cudaStream_t stream) {
    const size_t rows = padded_rows(n);
    float *const totals = matrix + rows * WIDTH;
    const dim3 grid(rows / SIDE, WIDTH / SIDE), block(SIDE, STEP);
    rows_to_columns<<<grid, block, 0, stream>>>(in, n, matrix, rows);
    walk_rows<<<ceil_div(rows, WALKERS), WALKERS, 0, stream>>>(matrix, rows, totals);
    if (n > WIDTH)
        scan_level(totals, totals, ceil_div(n, WIDTH), totals + rows, stream);
    columns_to_rows<<<grid, block, 0, stream>>>(matrix, rows, totals, out, n);
}

size_t scan_tile_size(size_t) {
    return WIDTH * SIDE;
}

size_t scan_workspace_bytes(size_t n) {
    const size_t level = padded_rows(n) * (WIDTH + 1) * sizeof(float);
    return level + (n > WIDTH ? scan_workspace_bytes(ceil_div(n, WIDTH)) : 0);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    scan_level(in, out, n, (float *)workspace, stream);
    return cudaGetLastError();
}
