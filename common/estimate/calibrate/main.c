// `make calibrate`: measures this machine's GPU, and writes its profile.
#include "base/files.h"
#include "estimate/calibrate/measure.h"
#include "runner/gpu.h"

#include <string.h>

#define PROFILE_PATH "build/profile.csv"

static profile read_attributes(void) {
    struct cudaDeviceProp device;
    must(cudaGetDeviceProperties(&device, 0));
    profile card = {.architecture = 10 * device.major + device.minor,
                    .sms = device.multiProcessorCount,
                    .sm_threads = device.maxThreadsPerMultiProcessor,
                    .sm_blocks = device.maxBlocksPerMultiProcessor,
                    .sm_registers = device.regsPerMultiprocessor,
                    .sm_shared_bytes = (int)device.sharedMemPerMultiprocessor,
                    .block_shared_bytes = (int)device.sharedMemPerBlockOptin,
                    .reserved_shared_bytes = (int)device.reservedSharedMemPerBlock,
                    .l2_bytes = device.l2CacheSize};
    g_strlcpy(card.gpu, device.name, sizeof card.gpu);
    return card;
}

int main(void) {
    const gpu_info gpu = gpu_detect();
    if (!gpu.usable)
        return !complain("there is no GPU to calibrate: %s.\n`make estimate` needs none, and takes "
                         "the profiles in " SHIPPED_PROFILES "/.",
                         gpu.reason);
    profile card = read_attributes();
    printf("Measuring the %s, which nothing else should be using.\n", card.gpu);
    fflush(stdout);
    const stopwatch watch = stopwatch_open(card.l2_bytes);
    measure_sm(&watch, &card);
    measure_signals(&watch, &card);
    measure_launches(&watch, &card);
    measure_bandwidths(&watch, &card);
    measure_l2_contents(&watch, &card);
    measure_loaded_latency(&watch, &card);

    g_autofree char *text = profile_format(&card);
    g_autofree char *problem = profile_parse(text, strlen(text), &card);
    if (!save_text(PROFILE_PATH, text))
        return 1;
    if (problem)
        return !complain(PROFILE_PATH " makes no sense: %s. Was the GPU busy?", problem);
    printf("Wrote " PROFILE_PATH
           ". Keep it outside build/, and use it as in `make estimate GPU=" PROFILE_PATH "`.\n");
    return 0;
}
