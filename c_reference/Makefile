# Every folder with a driver.c is a mechanism, and is built four ways:
#   $(BUILD)/NAME-plain    no hooks; a stress test
#   $(BUILD)/NAME-record   runs free and writes a recording
#   $(BUILD)/NAME-replay   follows a plan under a deterministic scheduler
#   $(BUILD)/NAME-explore  runs on C11's weak memory; it is not part of `all`, as it needs -fsanitize=thread
# A folder with a bench.c also gives $(BUILD)/NAME-bench, which hears the steps if it defines ReportStep.
# RUNNER, an emulator or a wrapper such as taskset, goes before each program that is run.

BUILD ?= build
CFLAGS ?= -O2 -g
CLANG_TIDY ?= clang-tidy
# 600 is the last X/Open with usleep and makecontext, and FreeBSD keeps to that.
FLAGS = -std=c11 -D_XOPEN_SOURCE=600 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE -pthread -I. \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes

MECHANISMS ?= $(patsubst %/driver.c,%,$(wildcard */driver.c))
BENCHMARKS = $(patsubst %/bench.c,$(BUILD)/%-bench,$(wildcard $(MECHANISMS:=/bench.c)))
COMMON = runtime/lwlock.c runtime/semaphore.c runtime/options.c runtime/support.c \
	$(wildcard runtime/*.h) Makefile $(BUILD)/toolchain
sources = $(filter-out $1/bench.c,$(wildcard $1/*.[ch]))
watched = $(patsubst %.c,$(BUILD)/watched/%.o,$(filter %.c,$(call sources,$1)) runtime/lwlock.c runtime/semaphore.c)
WEAK = -O1 -g -DHOOKS -DWEAK_MEMORY
EXPLORER = explorer seeded exhaustive follow trail execution memory sequential races interleave watchers \
	journal coroutines plan options
link = $(CC) $(FLAGS) $(CFLAGS) -DMECHANISM='"$*"' $1 $(filter %.c,$^) $(LDFLAGS) -o $@

.PHONY: all explorers test sanitize record tidy clean always
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(foreach way,plain record replay,$(MECHANISMS:%=$(BUILD)/%-$(way))) $(BENCHMARKS)
explorers: $(MECHANISMS:%=$(BUILD)/%-explore)

# Another compiler, or a folder copied from another machine, means building again.
$(BUILD)/toolchain: always
	@mkdir -p $(@D) && printf '%s\n' $(CC) $(CFLAGS) $(LDFLAGS) "`uname -sm`" > $@.$$$$ && \
		if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi

$(BUILD)/%-plain: $$(call sources,%) $(COMMON) runtime/threads.c runtime/stress.c
	$(call link)

$(BUILD)/%-record: $$(call sources,%) $(COMMON) runtime/threads.c runtime/record.c runtime/perturb.c \
		runtime/ndjson.c
	$(call link,-DHOOKS)

$(BUILD)/%-replay: $$(call sources,%) $(COMMON) runtime/scheduler.c runtime/plan.c runtime/replay.c \
		runtime/updates.c runtime/coroutines.c
	$(call link,-DHOOKS -include runtime/atomics.h)

# The compiler reports each plain access as it would to ThreadSanitizer, which is not linked in.
$(BUILD)/watched/%.o: %.c $$(wildcard $$(dir $$*)*.h runtime/*.h) Makefile $(BUILD)/toolchain
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) $(WEAK) -fsanitize=thread -include runtime/watching.h -c $< -o $@

# The part that is the same for every mechanism.
$(BUILD)/explorer.o: $(EXPLORER:%=runtime/%.c) $(wildcard runtime/*.h) Makefile $(BUILD)/toolchain
	$(CC) $(filter-out -pthread,$(FLAGS)) $(CFLAGS) $(WEAK) -r -nostdlib $(filter %.c,$^) -o $@

$(BUILD)/%-explore: $$(call watched,%) $(BUILD)/explorer.o runtime/explore.c runtime/ndjson.c runtime/support.c
	$(call link,$(WEAK) $(filter %.o,$^))

$(BUILD)/%-bench: %/bench.c $$(call sources,%) $(COMMON) runtime/threads.c
	$(call link,$(if $(shell grep -l ^ReportStep $<),-DSTEPS))

# Each line of NAME/stress.args is one run. The record build runs too, as its
# delays reach interleavings that a quiet machine does not: with its default
# constants, and with each line of NAME/delayed.args, if there is one.
test: $(MECHANISMS:%=test-%)
test-%: $(BUILD)/%-plain $(BUILD)/%-record
	mkdir -p $(BUILD)/$*-data
	cd $(BUILD)/$*-data && xargs -L1 $(RUNNER) ../$*-plain < "$(CURDIR)/$*/stress.args"
	cd $(BUILD)/$*-data && $(RUNNER) ../$*-record --rounds 200 > /dev/null
	$(if $(wildcard $*/delayed.args),cd $(BUILD)/$*-data && \
		xargs -L1 $(RUNNER) ../$*-record < "$(CURDIR)/$*/delayed.args" > /dev/null)

sanitize:
	$(MAKE) test BUILD=$(BUILD)/thread CFLAGS='-O1 -g -fsanitize=thread'
	$(MAKE) test BUILD=$(BUILD)/address \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

# Writes $(BUILD)/NAME.ndjson, for `pgspec validate` on any machine.
record: $(MECHANISMS:%=record-%)
record-%: $(BUILD)/%-record
	mkdir -p $(BUILD)/$*-data
	cd $(BUILD)/$*-data && $(RUNNER) ../$*-record $(ARGS) > ../$*.ndjson

PLAIN_ONLY = runtime/stress.c $(wildcard */bench.c)
tidy:
	$(CLANG_TIDY) --quiet $(PLAIN_ONLY) -- $(FLAGS) -DMECHANISM='"any"'
	$(CLANG_TIDY) --quiet $(filter-out $(PLAIN_ONLY),$(wildcard */*.c)) -- $(FLAGS) -DMECHANISM='"any"' -DHOOKS

clean:
	rm -rf $(BUILD)
