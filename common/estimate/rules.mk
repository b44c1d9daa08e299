# The time model, and the benchmarks that measure a card for it.
export GPU SIZES STEPS

# What a program links to use estimate.h and report.h, before $(KIT) and with $(SIM_LIBS).
ESTIMATE_OBJECTS := $(call objects_of,$(addprefix common/estimate/,estimate.c subject.c report.c \
                                                    code/*.c record/*.c model/*.c))
build/obj/common/estimate/%.o: EXTRA_CFLAGS = -Wno-missing-field-initializers -ffp-contract=off

.PHONY: estimate calibrate
estimate: build/bin/estimate ## estimate times with no GPU: [LESSON=] [PROJECT=] [FROM=] [WITH=] [GPU=h100] [SIZES=] [STEPS=1]
	@build/bin/estimate

build/bin/estimate: $(patsubst %,build/obj/common/estimate/%.o,main lessons builds history) \
                    $(ESTIMATE_OBJECTS) $(KIT) $(SIM_LIB) | $(GUEST)
	@mkdir -p $(@D)
	@$(CC) $(filter-out $(SIM_LIB),$^) $(KIT_LIBS) $(SIM_LIBS) -o $@

calibrate: build/bin/calibrate ## measure this machine's GPU, as a profile for make estimate GPU=
	@build/bin/calibrate

build/obj/common/estimate/calibrate/%.o: common/estimate/calibrate/%.cu \
                                         $(wildcard common/estimate/calibrate/*.*h) $(NEED_CUDA)
	@mkdir -p $(@D)
	@$(NVCC) -arch=all-major -Wno-deprecated-gpu-targets --threads 0 -Icommon -c $< -o $@

build/bin/calibrate: $(call objects_of,common/estimate/calibrate/*.c) \
                     build/obj/common/estimate/calibrate/kernels.o $(KIT)
	@mkdir -p $(@D)
	@$(CC) $^ $(KIT_LIBS) $(CUDART_LIBS) -lstdc++ -o $@

# The linter's clang lacks the loads with cache hints.
build/obj/common/estimate/%.cu.linted: CLANG_CUDA_FLAGS += -D__ldca=__ldg '-D__ldcg=*'
