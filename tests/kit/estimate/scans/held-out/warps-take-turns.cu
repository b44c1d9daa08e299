// Lesson 3: in each of 5 rounds, 12 warps take turns at a shared carry. Limit: a barrier a turn.
#include "reduce_first.cuh"

constexpr int THREADS = 384, ROUNDS = 5, TILE = THREADS * ROUNDS;

static __global__ void scan_tiles(const float *in, float *out, size_t n, const float *totals) {
    __shared__ float carry;
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    if (threadIdx.x == 0)
        carry = earlier_tiles(totals);
    __syncthreads(); // the first carry is written
    for (int round = 0; round < ROUNDS; round++) {
        const size_t i = (size_t)blockIdx.x * TILE + round * THREADS + threadIdx.x;
        float value = warp_inclusive_scan(i < n ? in[i] : 0);
        for (int turn = 0; turn < THREADS / 32; turn++) {
            if (warp == turn) {
                value += carry;
                __syncwarp(); // all lanes have read the carry
                if (lane == 31)
                    carry = value;
            }
            __syncthreads(); // the next warp's carry is written
        }
        if (i < n)
            out[i] = value;
    }
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return reduce_first_bytes(n, TILE);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    reduce_then_scan({scan_tiles, THREADS, TILE}, in, out, n, (float *)workspace, stream);
    return cudaGetLastError();
}
