// Up to 2,048 blocks of one warp walk their shares row by row, adding in double precision.
// Limit: few bytes in flight, and the latency of each row's shuffles.
#include "scan.h"

constexpr int TILE = WARP_LANES, MAX_BLOCKS = 2048, MIN_ROWS = 16;

static __device__ double warp_prefix(double value) {
    for (int offset = 1; offset < WARP_LANES; offset *= 2) {
        const double left = __shfl_up_sync(ALL_LANES, value, offset);
        if (threadIdx.x >= offset)
            value += left;
    }
    return value;
}

static __device__ double last_lane(double value) {
    return __shfl_sync(ALL_LANES, value, WARP_LANES - 1);
}

static __global__ void sum_shares(const float *in, size_t n, size_t share, double *sums) {
    const size_t begin = blockIdx.x * share, end = min(begin + share, n);
    double sum = 0;
    for (size_t i = begin + threadIdx.x; i < end; i += TILE)
        sum += in[i];
    sum = warp_prefix(sum);
    if (threadIdx.x == WARP_LANES - 1)
        sums[blockIdx.x] = sum;
}

static __global__ void scan_shares(const float *in, float *out, size_t n, size_t share,
                                   const double *sums) {
    const size_t begin = blockIdx.x * share, end = min(begin + share, n);
    double earlier = 0;
    for (unsigned b = threadIdx.x; b < blockIdx.x; b += WARP_LANES)
        earlier += sums[b];
    double carry = last_lane(warp_prefix(earlier));
    for (size_t base = begin; base < end; base += TILE) {
        const size_t i = base + threadIdx.x;
        const double value = carry + warp_prefix(i < end ? in[i] : 0);
        if (i < end)
            out[i] = (float)value;
        carry = last_lane(value);
    }
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t) {
    return MAX_BLOCKS * sizeof(double);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t share = max(ceil_div(ceil_div(n, TILE), MAX_BLOCKS), (size_t)MIN_ROWS) * TILE;
    const size_t blocks = ceil_div(n, share);
    sum_shares<<<blocks, WARP_LANES, 0, stream>>>(in, n, share, (double *)workspace);
    scan_shares<<<blocks, WARP_LANES, 0, stream>>>(in, out, n, share, (double *)workspace);
    return cudaGetLastError();
}
