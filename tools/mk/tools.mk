# Builds the tools. BUILD names the folder, so that a sanitised build can lie beside the plain one.
# Each product is written under another name and then renamed, so a killed build leaves no part of one.
BUILD ?= build
PLAIN = $(BUILD)/plain
VERSION := 0.1.0
OPTIMISE ?= -O3 -g1
# Only the simulator computes much. The other tools wait for programs, and build sooner with less.
OPTIMISE_TOOLS ?= $(OPTIMISE:-O3=-O1)
WARNINGS ?= -Wall -Wextra -Wno-missing-field-initializers
C_FLAGS = -std=gnu11 -D_GNU_SOURCE -I. -Itools -DVERSION='"$(VERSION)"' $(WARNINGS)
SIMULATING := $(addprefix tools/warpsim/,core/% observers/% estimate/% platform/% api/%)
LEVEL = $(if $(filter $(SIMULATING),$<),$(OPTIMISE),$(OPTIMISE_TOOLS))
TOOL_CFLAGS = $(C_FLAGS) $(LEVEL) $(SANITISE)

# The lists follow the folders. `sources` takes files, and folders with all below them but their tests.
C_SOURCES := $(sort $(shell find tools tests -name '*.c' ! -path '*/template*/*'))
TEST_SOURCES := $(foreach file,$(C_SOURCES),$(if $(filter %_test.c tests/support/%,$(file))$(filter %/tests/,$(dir $(file))),$(file)))
TOOL_SOURCES := $(foreach file,$(filter-out %_test.c,$(C_SOURCES)),$(if $(findstring /tests/,$(file)),,$(file)))
sources = $(filter $(1) $(addsuffix /%,$(1)),$(TOOL_SOURCES))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))
plain_objects = $(patsubst %.c,$(PLAIN)/%.o,$(call sources,$(1)))

# Only a make that builds reads the build folder, so no damage there can stop clean or update.
ifneq ($(filter for-% $(BUILD)/%,$(MAKECMDGOALS)),)
$(shell sh tools/mk/sweep-build.sh $(BUILD) $(C_SOURCES))
include $(shell find $(BUILD)/obj $(PLAIN) -name '*.d' 2>/dev/null)
endif
# An earlier build may depend on a header that is gone.
%.h: ;
%.def: ;

define compile
@mkdir -p $(@D)
$(CC) $(1) -MMD -MP -MT $@ -MF $(@:.o=.d).new -c $< -o $@.new
@rm -f $@ && mv $(@:.o=.d).new $(@:.o=.d) && mv $@.new $@
endef

define link
@mkdir -p $(@D)
$(CC) $(filter %.o %.a,$^) $(1) -o $@.new && mv $@.new $@
endef

define archive
@mkdir -p $(@D)
rm -f $@.new && $(AR) qcs $@.new $(filter %.o,$^) && mv $@.new $@
endef

$(BUILD)/obj/%.o: %.c
	$(call compile,$(TOOL_CFLAGS))

# These are linked into programs that are built later, so they are never sanitised, and builds can share them.
$(PLAIN)/%.o: %.c
	$(call compile,$(C_FLAGS) -O2)

COMMON := $(call objects,tools/common)
WARPSIM_CLI := $(call objects,tools/warpsim/cli)
SIMULATOR := $(filter-out $(WARPSIM_CLI) $(call objects,tools/warpsim/runtime),$(call objects,tools/warpsim)) \
             $(call objects,tools/warpsim/runtime/error_text.c)
WARPSIM_LIBRARIES := -pthread -ljansson -lcsv -ldl -l:libstdc++.so.6 -lm
SUPPORT := $(BUILD)/lib/warpsim
HEADERS := $(sort $(shell find tools/warpsim/include -type f))
INTERFACE := $(HEADERS) $(sort $(wildcard tools/warpsim/runtime/*)) tools/warpsim/cli/clang.c tools/warpsim/cli/compile.c

$(BUILD)/obj/tools/warpsim/cli/version.o: $(INTERFACE) $(BUILD)/sources
$(BUILD)/obj/tools/warpsim/cli/version.o: TOOL_CFLAGS += -DINTERFACE_STAMP='"$(firstword $(shell cat $(INTERFACE) | cksum))"'

$(BUILD)/obj/tools/warpsim/cli/html.o: $(wildcard tools/warpsim/page/*)

# Its loops over a block's threads are slow unless vectorised, and its small structs slow if they are.
# A CPU predicts its chains of comparisons better than a jump through a table.
$(BUILD)/obj/tools/warpsim/lockstep/%.o: TOOL_CFLAGS += $(if $(SANITISE),,-O3 -fno-tree-slp-vectorize -fno-jump-tables)

# A square root that may set errno cannot be vectorised.
$(BUILD)/obj/tools/warpsim/core/isa/%.o: TOOL_CFLAGS += -fno-math-errno

GPU_PROFILES := $(sort $(wildcard tools/warpsim/gpus/*.json))
$(BUILD)/obj/tools/warpsim/cli/gpus.o: $(GPU_PROFILES) tools/warpsim/gpus
$(BUILD)/obj/tools/warpsim/cli/gpus.o: TOOL_CFLAGS += -DGPU_KEYS='"$(basename $(notdir $(GPU_PROFILES)))"'

$(SUPPORT)/libwarpsim.a: $(call plain_objects,tools/warpsim/runtime) $(BUILD)/sources
	$(archive)

$(SUPPORT)/include/cuda_runtime.h: $(HEADERS)
	@mkdir -p $(SUPPORT)
	rm -rf $(SUPPORT)/precompiled $(SUPPORT)/include $(SUPPORT)/include.new
	cp -R tools/warpsim/include $(SUPPORT)/include.new && mv $(SUPPORT)/include.new $(SUPPORT)/include

$(SUPPORT)/install-cccl.sh: tools/warpsim/install-cccl.sh
	@mkdir -p $(@D)
	cp $< $@.new && mv $@.new $@

$(BUILD)/bin/warpsim: | $(SUPPORT)/install-cccl.sh
$(BUILD)/bin/warpsim: $(WARPSIM_CLI) $(SIMULATOR) $(COMMON) $(BUILD)/sources | $(SUPPORT)/libwarpsim.a $(SUPPORT)/include/cuda_runtime.h
	$(call link,$(SANITISE) $(WARPSIM_LIBRARIES))

# A machine without clang can still run what was built elsewhere.
$(SUPPORT)/precompiled/done: $(SUPPORT)/include/cuda_runtime.h tools/warpsim/cli/clang.c | $(BUILD)/bin/warpsim
	rm -f $@; if clang=$$($(BUILD)/bin/warpsim --compiler 2>/dev/null); then \
	    tools/scripts/setup.sh c++ "$$clang" && $(BUILD)/bin/warpsim --precompile && pwd -P >$@; \
	fi

# A benchmark makes its cases with this, which needs no Criterion.
$(BUILD)/lib/tutor/libcases.a: $(call plain_objects,tests/harness/cases tools/common) $(BUILD)/sources
	$(archive)

$(BUILD)/lib/tutor/libharness.a: $(call plain_objects,$(wildcard tests/harness/*.c) tests/harness/cases tools/common) $(BUILD)/sources
	$(archive)

ENGINE := $(BUILD)/lib/libengine.a
ENGINE_LIBRARIES := -linih -ljansson -lcsv -ldl

$(ENGINE): $(call objects,tools/engine) $(BUILD)/sources
	$(archive)

$(BUILD)/bin/tutor: $(call objects,tools/tutor) $(ENGINE) $(COMMON) $(BUILD)/sources
	$(call link,$(SANITISE) $(ENGINE_LIBRARIES))

$(BUILD)/bin/generate: $(call objects,tools/authoring) $(ENGINE) $(COMMON) $(BUILD)/sources
	$(call link,$(SANITISE) $(ENGINE_LIBRARIES) -lm)

$(BUILD)/bin/accuracy: $(call objects,tools/accuracy) $(COMMON) $(BUILD)/sources | $(BUILD)/bin/warpsim
	$(call link,$(SANITISE) -ljansson -lcsv -lm)

GRADER := $(filter-out %/main.o $(call objects,tools/grader/confine),$(call objects,tools/grader))
# Results name the model that made their estimates by a checksum of all that an estimate runs through.
MODEL := $(sort $(shell find $(wildcard $(addprefix tools/warpsim/,core estimate gpus include observers)) -type f ! -path '*/tests/*'))
$(BUILD)/obj/tools/grader/grade/estimating.o: $(MODEL)
$(BUILD)/obj/tools/grader/grade/estimating.o: TOOL_CFLAGS += -DMODEL_STAMP='"$(firstword $(shell cat $(MODEL) | cksum))"'
GRADER_LIBRARIES := -larchive -lnettle -lutf8proc -lcsv -lm

$(BUILD)/bin/tutor-grade: $(BUILD)/obj/tools/grader/main.o $(GRADER) $(ENGINE) $(COMMON) $(BUILD)/sources
	$(call link,$(SANITISE) $(ENGINE_LIBRARIES) $(GRADER_LIBRARIES))

# It starts with every sandbox, so it links no other library.
$(BUILD)/bin/tutor-confine: $(call plain_objects,tools/grader/confine $(patsubst %,tools/common/%.c,alloc files process text usage)) $(BUILD)/sources
	$(call link,-lseccomp)

# What each kind of work needs.
.PHONY: for-reading for-running for-checking for-grading for-authoring
for-reading: $(BUILD)/bin/tutor
for-running: for-reading $(BUILD)/lib/tutor/libcases.a $(BUILD)/bin/warpsim $(SUPPORT)/precompiled/done
for-checking: for-running $(BUILD)/lib/tutor/libharness.a
for-grading: for-checking $(BUILD)/bin/tutor-grade $(BUILD)/bin/tutor-confine
for-authoring: for-grading $(BUILD)/bin/generate $(BUILD)/bin/accuracy
