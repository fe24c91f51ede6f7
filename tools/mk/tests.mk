# The project's own tests, which are one program, and its linters.
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(TEST_SOURCES))
AUTHORING := $(filter-out %/main.o,$(call objects,tools/authoring tools/accuracy))
# The tests start thousands of sanitised programs, which start sooner when there is less to relocate.
SANITISED := BUILD=build/sanitised PLAIN=$(PLAIN) OPTIMISE='-O1 -g1' OPTIMISE_TOOLS='-O0 -g1' SANITISE='-fsanitize=address,undefined -fno-sanitize-recover=all -static-libasan -static-libubsan -no-pie'

# make test leaves out two sets, and test-full runs each once. The first computes much, and runs in the
# ordinary build. The second mostly waits for compilers and sandboxes, and runs under the sanitisers.
LONG_TESTS := *_at_length/*|answers/starters_compile
WAITING_TESTS := assign/*|autograders/*|released/*|cheats/*|test_step/*|grade/!(marks_follow*)|conformance/every_row*
WAITING_TESTS := $(WAITING_TESTS)|regrade/*|feedback/*|submit/*|similarity/*|*update*/*

# These only wait too, but are part of make test. Where the sanitised run follows, as WITH_SANITISED=1
# promises, they are left to it.
COMMAND_TESTS := card/*|challenges/*|check/*|commands/*|credit/*|described/*|grade/*|new_step/*|opening/*|own_headers/*|speed/*

# The tests spend their time in the programs that they start.
$(TEST_OBJECTS): TOOL_CFLAGS += -O0

$(BUILD)/bin/tests: $(TEST_OBJECTS) $(call objects,tests/harness/stopwatch.c tests/harness/no_certificates.c tests/harness/cases) $(AUTHORING) $(GRADER) $(ENGINE) $(SIMULATOR) $(COMMON) $(BUILD)/sources
	$(call link,$(SANITISE) -lcriterion $(GRADER_LIBRARIES) $(ENGINE_LIBRARIES) $(WARPSIM_LIBRARIES))

.PHONY: need-testing test test-steps test-nvcc test-accuracy test-sanitised test-long test-archives test-threads test-serial test-full need-lint lint
need-testing:
	@tools/scripts/setup.sh testing
	@[ -x $(BUILD)/bin/tests ] || echo 'Building the tools and their tests. This happens once.' >&2
	@$(BUILD_TOOLS) for-authoring $(BUILD)/bin/tests

test: need-testing
	@TEST_BUILD=$(BUILD) TEST_CLAIMS=solutions tests/run.sh '!($(LONG_TESTS)|$(WAITING_TESTS)$(if $(WITH_SANITISED),|$(COMMAND_TESTS)))'

# Only the solutions, exercises and known mistakes, of STEP if it is given.
test-steps: tools
	@$(BUILD_TOOLS) $(BUILD)/bin/tests
	@TEST_BUILD=$(BUILD) TEST_STEPS="$$STEP" tests/run.sh 'steps/*'

test-accuracy: tools
	@$(BUILD)/bin/accuracy --check

test-nvcc: tools
	@tests/compile-with-nvcc.sh $(TUTOR_PROGRAM)

# Everything but the steps, which add much time and little of our own code.
test-sanitised: need-testing
	@$(BUILD_TOOLS) $(SANITISED) for-authoring build/sanitised/bin/tests
	@TEST_BUILD=build/sanitised TEST_STEPS=tutorial01 tests/run.sh '!($(LONG_TESTS))'

# The optimiser could change the simulator's arithmetic, so that is compared in this build too.
test-long: need-testing
	@tools/scripts/setup.sh newest-clang
	@TEST_BUILD=$(BUILD) TEST_CLAIMS=others tests/run.sh '@(steps/get_*|conformance/every_row*|$(LONG_TESTS))'

# These build the tools four times, from copies of the same files.
test-archives: tools
	@tools/scripts/with-ccache.sh sh -c 'tools/grader/tests/bundles.sh && tests/release.sh'

test-threads: need-testing
	@TEST_BUILD=$(BUILD) tools/warpsim/tests/threads.sh

.PHONY: test-chat
test-chat: tools
	@tests/chat.sh $(TUTOR_PROGRAM)

# The parts of test-full that use about one core.
test-serial: test-threads test-pictures test-site test-accuracy test-archives test-chat

test-full: WITH_SANITISED = 1
test-full: test test-long test-sanitised test-nvcc test-serial

need-lint: tools
	@tools/scripts/setup.sh lint examples opencl docs
	@tools/scripts/venv.sh build/lint-venv tools/lint-requirements.txt

lint: need-lint
	@tools/scripts/lint.sh
