// The recursive textbook scan: add pairs, scan that half, expand. Limit: launches, then DRAM.
#include "shared_parts.cuh"

constexpr int THREADS = 256, BASE_CASE = 1024;

// An odd last element is in no pair.
static __global__ void add_pairs(const float *in, size_t pairs, float *sums) {
    const size_t pair = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (pair < pairs)
        sums[pair] = in[2 * pair] + in[2 * pair + 1];
}

static __global__ void scan_base_case(const float *in, float *out, size_t n) {
    const float value = threadIdx.x < n ? in[threadIdx.x] : 0;
    float total;
    const float before = block_exclusive<BASE_CASE>(value, total);
    if (threadIdx.x < n)
        out[threadIdx.x] = before + value;
}

// An odd position ends a pair, so its result is known. An even one follows the pair before it.
static __global__ void expand_pairs(const float *in, float *out, size_t n, const float *scanned) {
    const size_t pair = (size_t)blockIdx.x * THREADS + threadIdx.x, even = 2 * pair;
    if (even >= n)
        return;
    out[even] = (pair > 0 ? scanned[pair - 1] : 0) + in[even];
    if (even + 1 < n)
        out[even + 1] = scanned[pair];
}

static void scan_level(const float *in, float *out, size_t n, float *sums, cudaStream_t stream) {
    if (n <= BASE_CASE) {
        scan_base_case<<<1, BASE_CASE, 0, stream>>>(in, out, n);
        return;
    }
    const size_t pairs = n / 2;
    add_pairs<<<ceil_div(pairs, THREADS), THREADS, 0, stream>>>(in, pairs, sums);
    scan_level(sums, sums, pairs, sums + level_floats(pairs), stream);
    expand_pairs<<<ceil_div(n, 2 * THREADS), THREADS, 0, stream>>>(in, out, n, sums);
}

size_t scan_tile_size(size_t n) {
    return n <= BASE_CASE ? BASE_CASE : 2 * THREADS;
}

size_t scan_workspace_bytes(size_t n) {
    size_t floats = 0;
    for (; n > BASE_CASE; n /= 2)
        floats += level_floats(n / 2);
    return floats * sizeof(float);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    scan_level(in, out, n, (float *)workspace, stream);
    return cudaGetLastError();
}
