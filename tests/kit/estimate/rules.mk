# The time model's tests, and its full judgement, which is too long for them.
TEST_SUITES += estimate

build/obj/tests/kit/estimate/%.o: EXTRA_CFLAGS = $(CRITERION_CFLAGS) -Wno-missing-field-initializers

CORPUS := build/obj/tests/kit/estimate/corpus.o $(ESTIMATE_OBJECTS) $(KIT) $(SIM_LIB)

build/tests/estimate: $(call objects_of,tests/kit/estimate/*_test.c) \
                      build/obj/tests/kit/lab/fixture.o $(CORPUS) | $(GUEST)
	@mkdir -p $(@D)
	@$(CC) $(filter-out $(SIM_LIB),$^) $(SIM_LIBS) $(CRITERION_LIBS) $(KIT_LIBS) -o $@

build/tests/estimate-accuracy: build/obj/tests/kit/estimate/accuracy.o $(CORPUS) | $(GUEST)
	@mkdir -p $(@D)
	@$(CC) $(filter-out $(SIM_LIB),$^) $(SIM_LIBS) $(KIT_LIBS) -o $@

RECORDED_CARDS := $(basename $(notdir $(wildcard tests/kit/estimate/measured/*.csv)))

.PHONY: test-estimate estimate-accuracy $(RECORDED_CARDS:%=accuracy-%)
test-estimate: build/tests/estimate build/bin/estimate
	@$<

estimate-accuracy: $(RECORDED_CARDS:%=accuracy-%) ## judge make estimate by the recorded times (minutes)

$(RECORDED_CARDS:%=accuracy-%): accuracy-%: build/tests/estimate-accuracy
	@$< $* build/estimate/accuracy-$*.csv

RESHAPED_RUNS := $(patsubst tests/kit/estimate/measured/%.csv,%,$(wildcard tests/kit/estimate/measured/*/*.csv))

.PHONY: estimate-reshaped $(RESHAPED_RUNS)
estimate-reshaped: $(RESHAPED_RUNS) ## the same, on those scans in blocks of other sizes

$(RESHAPED_RUNS): build/tests/estimate-accuracy
	@$< $@ build/estimate/$@.csv
