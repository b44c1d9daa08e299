// A launch for each wave of 256 tiles, which scans that wave and sums the next. Limit: launches.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 256, TILE = THREADS * 4, WAVE_TILES = THREADS, WAVE = WAVE_TILES * TILE;

// What one launch leaves for the next.
struct Handover {
    float sums[WAVE_TILES], carry;
};

static __device__ void sum_tile(const float *in, size_t i, size_t n, Handover *next) {
    float total;
    block_exclusive<THREADS>(prefix4(load4(in, i, n)).w, total);
    if (threadIdx.x == 0)
        next->sums[blockIdx.x] = total;
}

static __global__ void sum_first_wave(const float *in, size_t n, Handover *next) {
    sum_tile(in, blockIdx.x * TILE + threadIdx.x * 4, n, next);
    if (blockIdx.x == 0 && threadIdx.x == 0)
        next->carry = 0;
}

static __global__ void scan_wave(const float *in, float *out, size_t n, size_t first,
                                 const Handover *now, Handover *next) {
    const size_t i = first + blockIdx.x * TILE + threadIdx.x * 4;
    const float4 v = prefix4(load4(in, i, n));
    float earlier, total;
    block_exclusive<THREADS>(threadIdx.x < blockIdx.x ? now->sums[threadIdx.x] : 0, earlier);
    earlier += now->carry;
    store4(out, i, n, add4(earlier + block_exclusive<THREADS>(v.w, total), v));
    if (blockIdx.x == WAVE_TILES - 1 && threadIdx.x == 0)
        next->carry = earlier + total;
    if (first + WAVE < n)
        sum_tile(in, i + WAVE, n, next);
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t) {
    return 2 * sizeof(Handover);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    Handover *const pair = (Handover *)workspace;
    const size_t blocks = min(ceil_div(n, TILE), (size_t)WAVE_TILES);
    sum_first_wave<<<blocks, THREADS, 0, stream>>>(in, n, pair);
    for (size_t wave = 0; wave * WAVE < n; wave++)
        scan_wave<<<blocks, THREADS, 0, stream>>>(in, out, n, wave * WAVE, pair + wave % 2,
                                                  pair + (wave + 1) % 2);
    return cudaGetLastError();
}
