# `make` lists the targets. They call tutor, which holds the rules for compiling a step.
MAKEFLAGS += --no-builtin-rules --no-print-directory
export GPU STEP CASE FILE JUNIT SEED BACKEND OUTPUT TUTORIALS ERROR PREFIX DESTDIR

.PHONY: help
help:
	@echo 'make demo                 run the vector-add ladder against the C reference'
	@echo 'make watch                check the current step on every save'
	@echo 'make list                 every step, with its state and what it needs'
	@echo 'make check [STEP=...]     grade your work: a step, a tutorial or all'
	@echo 'make run STEP=...         build and run a step'
	@echo 'make hint [STEP=...]      one more hint'
	@echo 'make profile STEP=...     what limits it, and the source with its costs'
	@echo 'make replay STEP=...      a page that steps through its threads and memory; or FILE=program.cu'
	@echo 'make reset STEP=...       start an exercise again, or with BLANK=1 from nothing; your version is kept'
	@echo 'make bench                check and time the ladders, or without a GPU estimate their times'
	@echo 'make chat [PROMPT=...]    the capstone: GPT-2 continues the prompt on your kernels'
	@echo 'make debug STEP=...       step through its kernels, with or without a GPU'
	@echo 'make sanitize STEP=...    compute-sanitizer, with a GPU'
	@echo 'make calibrate            measure your GPU, so that warpsim can estimate times for it'
	@echo 'make doctor [ERROR=...]   examine this machine, or explain an error message'
	@echo 'make update               fetch a newer course; your work stays'
	@echo 'make docs, make serve     build or preview the site'
	@echo 'make tools, test, test-full, lint, generate, install, dist, clean'
	@echo 'For instructors, after make tools: build/bin/tutor assign, grade, new, validate'
	@echo 'Options: SOLUTIONS=1  FILE=x.cu  BACKEND=gpu|sim  GPU=h100  SEED=n  CASE=n  JUNIT=x.xml'
	@echo
	@if [ -x $(BUILD)/bin/tutor ] || tools/scripts/setup.sh --have libraries; then $(BUILD_TOOLS) for-reading && $(TUTOR_PROGRAM) next; \
	else echo 'Start with make demo, which installs what is missing. The first step is tutorial01/hello.'; fi

# An update must work in the tree that an interrupted one left, so it reads no other file.
ifneq ($(MAKECMDGOALS),update)
RULES := $(patsubst %,tools/mk/%.mk,tools tests docs release)
$(and $(filter 0,$(MAKELEVEL)),$(wildcard .git/course-update-unfinished),$(warning An update was interrupted. To finish it, run: make update))
$(if $(filter-out $(wildcard $(RULES)),$(RULES)),$(error Part of tools/mk is missing. If an update was interrupted, run: make update))
include $(RULES)
endif

# The lock lets two terminals run make at once.
LOCKED_MAKE = flock $(BUILD) $(MAKE) --silent --jobs="$$(nproc)"
BUILD_TOOLS = mkdir -p $(BUILD) && $(LOCKED_MAKE)
TUTOR_PROGRAM = $(BUILD)/bin/tutor
# The values reach the shell as variables, so that they stay text.
TUTOR_OPTIONS = $(if $(STEP),"$$STEP") $(if $(FILE),--file "$$FILE") $(if $(SEED),--seed "$$SEED") \
    $(if $(BACKEND),--backend "$$BACKEND") $(if $(OUTPUT),--output "$$OUTPUT") \
    $(if $(GPU),--gpu "$$GPU") $(if $(JUNIT),--junit "$$JUNIT") $(if $(filter-out 0,$(STRICT)),--strict) $(if $(filter-out 0,$(BLANK)),--blank) \
    $(if $(filter-out 0,$(SOLUTIONS)),--solutions) $(if $(filter 0,$(SOLUTIONS)),--exercises)

NEEDS := $(addprefix need-,reading running demo checking grading)
.PHONY: $(NEEDS) tools
$(NEEDS): need-%:
	@tools/scripts/setup.sh $*
	@[ -x $(TUTOR_PROGRAM) ] || echo 'Building the tools. This happens once.' >&2
	@tools/mk/if-changed.sh $(BUILD) $* $(LOCKED_MAKE) for-$(subst demo,checking,$*)

tools: need-grading
	@$(BUILD_TOOLS) for-authoring

READING := list hint reset
RUNNING := run profile replay sanitize debug bench
CHECKING := check watch prepare submit
.PHONY: $(READING) $(RUNNING) $(CHECKING) demo program doctor update generate clean
$(READING): need-reading
# The checks make a case, the run of a step that has no example, and an estimate.
ESTIMATES = $(and $(filter bench profile,$(MAKECMDGOALS)),$(or $(filter sim,$(BACKEND)),$(if $(wildcard /dev/nvidiactl /dev/dxg),,yes)))
NAMES_CHALLENGE = $(if $(STEP),$(findstring challenges,$(STEP))$(wildcard challenges/$(STEP)))
$(RUNNING) program: need-$(if $(CASE)$(NAMES_CHALLENGE)$(ESTIMATES)$(wildcard $(BUILD)/lib/tutor/libharness.a),checking,running)
$(CHECKING): need-checking
.PHONY: need-zip
submit: need-zip
need-zip:
	@tools/scripts/setup.sh submitting
demo: need-demo
$(READING) $(RUNNING) $(CHECKING) demo:
	@$(TUTOR_PROGRAM) $@ $(TUTOR_OPTIONS) $(if $(CASE),--case "$$CASE")

program:
	@$(TUTOR_PROGRAM) build $(TUTOR_OPTIONS)

# make would read a $ in these as its own.
override PROMPT := $(value PROMPT)
override WEIGHTS := $(value WEIGHTS)
export PROMPT WEIGHTS TOKENS TEMPERATURE
.PHONY: chat
chat: need-checking
	@$(TUTOR_PROGRAM) chat $(TUTOR_OPTIONS) -- $${PROMPT:+"--prompt=$$PROMPT"} $${WEIGHTS:+"--weights=$$WEIGHTS"} \
	    $${TOKENS:+"--tokens=$$TOKENS"} $${TEMPERATURE:+"--temperature=$$TEMPERATURE"}

# It reports a missing clang, and does not install one.
doctor: need-reading
	@$(BUILD_TOOLS) for-running
	@$(TUTOR_PROGRAM) doctor $(if $(ERROR),--error "$$ERROR")

.PHONY: calibrate
calibrate:
	@tools/scripts/setup.sh reading
	@tools/calibrate/calibrate.sh $(if $(OUTPUT),"$$OUTPUT")

# An interrupted update from an older layout may not have written the script yet.
UPDATE := tools/scripts/update.sh
update:
	@if [ -s $(UPDATE) ]; then sh $(UPDATE); else script=$$(git show '@{upstream}:$(UPDATE)') && sh -c "$$script"; fi

generate: need-checking
	@$(BUILD_TOOLS) $(BUILD)/bin/generate
	@$(BUILD)/bin/generate --run $(if $(STEP),"$$STEP")

clean:
	rm -rf build site
