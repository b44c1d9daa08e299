#include "estimate/calibrate/kernels.h"

#include "estimate/calibrate/gate.cuh"

#define LINE_WORDS 32
#define MOST_POLLS (1 << 20) // so that no chain can hang
// No buffer holds this. Comparing with it keeps the compiler from dropping a load.
#define NEVER 0x12345678u

static __device__ unsigned load_strong(const unsigned *word) {
    unsigned value;
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

static __device__ void store_strong(unsigned *word, unsigned value) {
    asm volatile("st.relaxed.gpu.u32 [%0], %1;" : : "l"(word), "r"(value) : "memory");
}

static __device__ unsigned fold(unsigned word) {
    return word;
}

static __device__ unsigned fold(uint2 words) {
    return words.x + words.y;
}

static __device__ unsigned fold(uint4 words) {
    return words.x + words.y + words.z + words.w;
}

static __device__ void idle(unsigned cycles) {
    for (const unsigned start = clock(); (unsigned)clock() - start < cycles;)
        continue;
}

// On some cards a fence costs less after a read than after a write, and least after nothing.
static __device__ unsigned read_and_fence(unsigned *flag, const job &wanted) {
    const unsigned found = atomicOr(flag, wanted.width);
    if (found == wanted.skips_fence) // the flag is 0, but the fence must wait to know that
        __threadfence();
    return found;
}

// The pauses are uneven, up to 1,024 cycles, so that the blocks of an SM fall out of step.
static __device__ void fence_and_pause(unsigned *flags, unsigned turn) {
    store_strong(flags + blockIdx.x * LINE_WORDS, 0);
    __threadfence();
    idle((blockIdx.x * blockIdx.x + turn) * 0x9e3779b9u >> 22);
}

static __global__ void empty(job, job_buffers) {}

static __global__ void spin(job wanted, job_buffers) {
    idle(wanted.rounds);
}

static __global__ void touch(job, job_buffers with) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    ((unsigned *)with.target)[i] = ((const unsigned *)with.source)[i];
}

// `zero` is what every load finds, but the compiler can't know that.
template <job_kind KIND>
static __global__ void __launch_bounds__(1024) repeat(job wanted, job_buffers with) {
    __shared__ unsigned zeros[1];
    unsigned *const flags = (unsigned *)with.flags;
    const unsigned stride = wanted.stride / sizeof *flags, words = wanted.bytes / sizeof *flags;
    unsigned zero = zeros[0] = wanted.width, at = 0;
    float sum = threadIdx.x;
    __syncthreads();
#pragma unroll 1
    for (unsigned round = 0; round < wanted.rounds; round++) {
#pragma unroll
        for (int i = 0; i < (KIND == JOB_ADD_TWICE ? 2 : 1) * REPEATS_PER_ROUND; i++) {
            at = at + stride < words ? at + stride : 0;
            for (int k = 0; KIND == JOB_LOADS_AND_BARRIER && k < LOADS_PER_BARRIER; k++)
                sum = __uint_as_float(*(volatile unsigned *)zeros);
            if (KIND == JOB_ADD || KIND == JOB_ADD_TWICE)
                sum += 1.5f;
            else if (KIND == JOB_LOGIC)
                asm volatile("shf.l.wrap.b32 %0, %0, %1, 3;" : "+r"(zero) : "r"(threadIdx.x));
            else if (KIND == JOB_SHARED)
                zero = *(volatile unsigned *)((char *)zeros + zero);
            else if (KIND == JOB_BARRIER || KIND == JOB_LOADS_AND_BARRIER)
                __syncthreads();
            else if (KIND == JOB_FENCE)
                fence_and_pause(flags, round * REPEATS_PER_ROUND + i);
            else if (KIND == JOB_FENCED_ATOMIC)
                zero = read_and_fence(flags + at + zero, wanted);
            else if (KIND == JOB_CACHED_LOAD)
                zero = __ldca(flags + at + zero);
            else if (KIND == JOB_STRONG_LOAD)
                zero = load_strong(flags + at + zero);
            else
                zero = atomicOr(flags + at + zero, wanted.width);
        }
    }
    if (zero + (unsigned)sum == NEVER)
        *flags = 0;
}

// `bytes` is a power of two.
template <job_kind KIND, typename T>
static __global__ void __launch_bounds__(1024) stream(job wanted, job_buffers with) {
    size_t at = ((size_t)blockIdx.x * wanted.rounds * blockDim.x + threadIdx.x) * wanted.stride;
    unsigned sum = 0;
#pragma unroll 8
    for (unsigned round = 0; round < wanted.rounds; round++, at += blockDim.x * wanted.stride) {
        T *const place = (T *)(with.target + (at & (wanted.bytes - 1)));
        if (KIND == JOB_WRITE)
            *place = T{(unsigned)at | 1};
        else
            sum += fold(KIND == JOB_READ ? __ldcg(place) : __ldca(place));
    }
    if (sum == NEVER)
        *with.flags = 0;
}

static __global__ void chain(job, job_buffers with) {
    unsigned *const own = (unsigned *)with.flags + blockIdx.x * LINE_WORDS;
    for (int polls = 0; blockIdx.x > 0 && polls < MOST_POLLS && !load_strong(own - LINE_WORDS);)
        polls++;
    store_strong(own, 1);
}

// All 32 lanes call it.
static __device__ unsigned cycles_to_load(const unsigned *word) {
    const unsigned start = clock();
    return __any_sync(~0u, load_strong(word) == NEVER) ? 0 : (unsigned)clock() - start;
}

static __device__ void probe_l2(const job_buffers &with, unsigned tile_cycles) {
    unsigned *const quiet = (unsigned *)with.flags;
    unsigned *const own = quiet + 256 * LINE_WORDS + blockIdx.x * LINE_WORDS;
    const unsigned *const earlier = own - (1 + threadIdx.x) * LINE_WORDS;
    if (threadIdx.x == 0)
        store_strong(own, 1);
    cycles_to_load(earlier);
    cycles_to_load(earlier - 32 * LINE_WORDS);
    probe made = {tile_cycles};
    made.hit = cycles_to_load(quiet + blockIdx.x % 32 * LINE_WORDS);
    made.hits = cycles_to_load(quiet + (32 + threadIdx.x) * LINE_WORDS);
    if (threadIdx.x == 0) {
        store_strong(own, 2);
        with.probes[blockIdx.x] = made;
    }
}

template <typename T, int ITEMS, bool PROBES>
static __global__ void __launch_bounds__(TILE_THREADS) tiles(job wanted, job_buffers with) {
    const size_t first = (size_t)blockIdx.x * TILE_THREADS * ITEMS + threadIdx.x;
    const unsigned start = PROBES ? clock() : 0;
    T items[ITEMS];
    unsigned sum = 0;
    for (int i = 0; i < ITEMS; i++)
        items[i] = ((const T *)with.source)[first + i * TILE_THREADS];
    for (int i = 0; i < ITEMS; i++)
        sum += fold(items[i]);
    if (PROBES) {
        sum = __syncthreads_or(sum == NEVER);
        if (threadIdx.x < 32 && !sum)
            probe_l2(with, (unsigned)clock() - start);
        else if (threadIdx.x == 32)
            idle(blockIdx.x < wanted.blocks ? wanted.rounds / wanted.blocks * blockIdx.x
                                            : wanted.rounds);
        __syncthreads();
    }
    for (int i = 0; i < ITEMS && (!wanted.reads_only || sum == NEVER); i++)
        ((T *)with.target)[first + i * TILE_THREADS] = items[i];
}

typedef void kernel(job, job_buffers);

static kernel *kernel_for(const job *wanted) {
    const bool wide = wanted->width == sizeof(uint4);
    switch (wanted->kind) {
#define REPEAT(kind)                                                                               \
    case kind:                                                                                     \
        return repeat<kind>
#define STREAM(kind)                                                                               \
    case kind:                                                                                     \
        return wide ? stream<kind, uint4> : stream<kind, unsigned>
        REPEAT(JOB_ADD);
        REPEAT(JOB_ADD_TWICE);
        REPEAT(JOB_LOGIC);
        REPEAT(JOB_SHARED);
        REPEAT(JOB_BARRIER);
        REPEAT(JOB_LOADS_AND_BARRIER);
        REPEAT(JOB_FENCE);
        REPEAT(JOB_CACHED_LOAD);
        REPEAT(JOB_STRONG_LOAD);
        REPEAT(JOB_ATOMIC);
        REPEAT(JOB_FENCED_ATOMIC);
        STREAM(JOB_READ);
        STREAM(JOB_READ_L1);
        STREAM(JOB_WRITE);
    case JOB_SPIN:
        return spin;
    case JOB_TOUCH:
        return touch;
    case JOB_CHAIN:
        return chain;
    case JOB_TILES:
        if (wanted->width > sizeof(uint4))
            return wanted->probes ? tiles<uint4, 4, true> : tiles<uint4, 4, false>;
        if (wanted->width == sizeof(uint2))
            return tiles<uint2, 1, false>;
        return wide ? tiles<uint4, 1, false> : tiles<unsigned, 1, false>;
    default:
        return empty;
    }
}

// Only about half of an SM's shared memory is asked for, since loads in flight need room in L1.
static size_t limit_residence(const job *wanted) {
    int sm_bytes = 0, reserved = 0;
    cudaDeviceGetAttribute(&sm_bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0);
    cudaDeviceGetAttribute(&reserved, cudaDevAttrReservedSharedMemoryPerBlock, 0);
    const int bytes = wanted->resident ? sm_bytes * 9 / 16 / wanted->resident - reserved : 0;
    cudaFuncSetAttribute(kernel_for(wanted), cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    cudaFuncSetAttribute(kernel_for(wanted), cudaFuncAttributePreferredSharedMemoryCarveout,
                         bytes > 0 ? 56 : cudaSharedmemCarveoutDefault);
    return bytes;
}

int resident_tiles(const job *tiles) {
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel_for(tiles), TILE_THREADS,
                                                  limit_residence(tiles));
    return blocks;
}

cudaError_t start_job(const job *wanted, const job_buffers *with) {
    if (wanted->kind == JOB_MEMSET)
        return cudaMemsetAsync(with->target, 1, wanted->bytes, with->stream);
    if (wanted->kind == JOB_COPY)
        return cudaMemcpyAsync(with->target, with->source, wanted->bytes, cudaMemcpyDeviceToDevice,
                               with->stream);
    const bool tiled = wanted->kind == JOB_TILES;
    const unsigned blocks = tiled ? wanted->bytes / wanted->width / TILE_THREADS : wanted->blocks;
    const size_t shared_bytes = limit_residence(wanted);
    if (wanted->kind != JOB_NONE)
        kernel_for(
            wanted)<<<blocks, tiled ? TILE_THREADS : wanted->threads, shared_bytes, with->stream>>>(
            *wanted, *with);
    return cudaGetLastError();
}
