# Whole CUDA programs that put the simulator to the test, and its comparison with a GPU.

TEST_SUITES += sim-programs
.PHONY: test-sim-programs sim-compare

SP := tests/kit/sim-programs
SP_BUILD := build/sim-programs
SP_OBJ := build/obj/$(SP)

# A folder of $(SP_BUILD) for each way to compile: PTX for the simulator, or code for the GPU.
SP_FLAGS_75 := $(call sim_flags,compute_75) -Xcompiler -g1
SP_FLAGS_90 := $(call sim_flags,compute_90) -Xcompiler -g1
SP_FLAGS_gpu := -arch=sm_90
SP_RUNTIME_75 := $(SIM_LIBS)
SP_RUNTIME_90 := $(SIM_LIBS)
SP_RUNTIME_gpu := $(CUDART_LIBS)

# Unlike the other tests, these need no Criterion.
$(SP_OBJ)/%.o: $(SP)/%.c $(NEED_CC) $(NEED_CUDA)
	$(compile_c)

# $1: the way to compile   $2: more flags
sp_compile = mkdir -p $(@D) && $(NVCC) $(SP_FLAGS_$1) $2 -MMD -MP -c $< -o $@
sp_link = $(CC) $(filter %.o,$^) $(SP_RUNTIME_$1) -lstdc++ -lm -o $@

define sp_rules
$(SP_BUILD)/$1/%.o: $(SP)/%.cu $(NEED_CUDA)
	@$$(call sp_compile,$1)
$(SP_BUILD)/$1/conformance.o: $(SP)/conformance/conformance.cu $(NEED_CUDA)
	@$$(call sp_compile,$1)
$(SP_BUILD)/$1/conformance: %: %.o $(SP_OBJ)/conformance/operands.o | $(SIM_LIB)
	@$$(call sp_link,$1)
$(addprefix $(SP_BUILD)/$1/,faults features styles copies streams cub): %: %.o $(SP_OBJ)/cases.o | $(SIM_LIB)
	@$$(call sp_link,$1)
endef
$(foreach way,75 90 gpu,$(eval $(call sp_rules,$(way))))

$(SP_BUILD)/judge: $(patsubst %.c,build/obj/%.o,$(wildcard $(SP)/conformance/*.c))
	@mkdir -p $(@D) && $(CC) $^ -lm -o $@

$(SP_BUILD)/addresses: $(SP_OBJ)/addresses.o | $(SIM_LIB)
	@mkdir -p $(@D) && $(call sp_link,75)

test-sim-programs: $(SIM_LIB) $(SP_BUILD)/addresses $(SP_BUILD)/judge $(SP_BUILD)/90/copies $(SP_BUILD)/90/streams \
        $(foreach arch,$(if $(THOROUGH),75) 90,$(addprefix $(SP_BUILD)/$(arch)/,cub faults styles)) \
        $(foreach arch,75 90,$(addprefix $(SP_BUILD)/$(arch)/,features conformance))
	@+bash $(SP)/run.sh "$(MAKE)" $(SP_BUILD)

-include $(wildcard $(SP_BUILD)/*/*.d)

# ---- make sim-compare ----

SP_LESSONS := $(notdir $(patsubst %/,%,$(dir $(sort $(wildcard solutions/*/scan.cu)))))
SP_OTHERS := striped strides-4 strides-8 strides-16
SP_TRAFFIC := $(addprefix $(SP_BUILD)/traffic/,$(SP_LESSONS) $(SP_OTHERS))

define sp_traffic_rules
$(SP_LESSONS:%=$(SP_BUILD)/traffic/%.$1.o): $(SP_BUILD)/traffic/%.$1.o: solutions/%/scan.cu $(NEED_CUDA)
	@$$(call sp_compile,$1,-Icommon $(SP_LESSONS:%=-Isolutions/%))
$(SP_BUILD)/traffic/striped.$1.o: $(SP)/traffic/striped.cu $(NEED_CUDA)
	@$$(call sp_compile,$1,-Icommon $(SP_LESSONS:%=-Isolutions/%))
$(SP_BUILD)/traffic/strides-%.$1.o: $(SP)/traffic/strides.cu $(NEED_CUDA)
	@$$(call sp_compile,$1,-DBYTES=$$*)
$(patsubst %,$(SP_BUILD)/traffic/%.$1,$(SP_LESSONS) striped): $(SP_OBJ)/traffic/scan_once.o
$(SP_TRAFFIC:=.$1): %: %.o | $(SIM_LIB)
	@$$(call sp_link,$1)
endef
$(foreach way,90 gpu,$(eval $(call sp_traffic_rules,$(way))))

$(SP_TRAFFIC:=.90): $(SP_OBJ)/traffic/print_counts.o
$(SP_TRAFFIC:=.counts): %.counts: %.90 $(SIM_LIB)
	@$< > $@

.PHONY: sim-compare-programs
sim-compare-programs: $(SIM_LIB) $(SP_BUILD)/judge $(SP_BUILD)/90/conformance \
        $(addprefix $(SP_BUILD)/gpu/,faults features styles copies streams conformance) \
        $(SP_TRAFFIC:=.counts) $(SP_TRAFFIC:=.gpu)

sim-compare: ## compare the simulator with a GPU and Nsight Compute
	@bash $(SP)/compare.sh --ready
	@$(MAKE) sim-compare-programs
	@bash $(SP)/compare.sh $(SP_BUILD) $(SP_LESSONS) $(SP_OTHERS)
