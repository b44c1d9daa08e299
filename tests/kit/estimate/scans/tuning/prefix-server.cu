// One warp serves fenced prefixes to tiles of 512 x 12 as their totals arrive. Limit: that warp.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 512, VECTORS = 3, TILE = THREADS * VECTORS * 4;
enum { EMPTY, ASKED, ANSWERED };

struct mailbox {
    volatile unsigned state;
    float value; // the tile's total, and then its prefix
};

// Each round answers the run of up to 32 tiles that have asked.
static __device__ void serve(mailbox *boxes, unsigned tiles) {
    const unsigned lane = threadIdx.x;
    float carry = 0;
    for (unsigned next = 0; next < tiles;) {
        const bool asked = next + lane < tiles && boxes[next + lane].state == ASKED;
        const unsigned silent = __ballot_sync(ALL_LANES, !asked);
        const unsigned run = silent ? __ffs(silent) - 1 : 32;
        if (run == 0)
            continue;
        __threadfence(); // orders the states' reads before the totals'
        const float inclusive = warp_prefix(lane < run ? boxes[next + lane].value : 0);
        const float prefix = carry + shift_right(inclusive);
        if (lane < run) {
            boxes[next + lane].value = prefix;
            __threadfence(); // orders the prefix's write before the state's
            boxes[next + lane].state = ANSWERED;
        }
        carry += __shfl_sync(ALL_LANES, inclusive, 31);
        next += run;
    }
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, mailbox *boxes) {
    __shared__ float prefix;
    const unsigned ticket = next_ticket((unsigned *)boxes); // box 0 is the counter
    if (ticket == 0) {
        if (threadIdx.x < 32)
            serve(boxes + 1, gridDim.x - 1);
        return;
    }
    const size_t first = (size_t)(ticket - 1) * TILE + threadIdx.x * 4;
    float4 v[VECTORS];
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        v[k] = load4(in, first + k * THREADS * 4, n);
    float total = 0, row_total;
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        v[k] = prefix4(v[k]);
        v[k] = add4(total + block_exclusive<THREADS>(v[k].w, row_total), v[k]);
        total += row_total;
    }
    if (threadIdx.x == 0) {
        boxes[ticket].value = total;
        __threadfence(); // orders the total's write before the state's
        boxes[ticket].state = ASKED;
        while (boxes[ticket].state != ANSWERED) {
        }
        __threadfence(); // orders the state's read before the prefix's
        prefix = boxes[ticket].value;
    }
    __syncthreads(); // the prefix is written
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        store4(out, first + k * THREADS * 4, n, add4(prefix, v[k]));
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return (1 + ceil_div(n, TILE)) * sizeof(mailbox);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    cudaMemsetAsync(workspace, 0, scan_workspace_bytes(n), stream);
    scan_tiles<<<1 + ceil_div(n, TILE), THREADS, 0, stream>>>(in, out, n, (mailbox *)workspace);
    return cudaGetLastError();
}
