# libFuzzer targets under ASan and UBSan. From the project's root, after ./test:
#   make -f tests/fuzz/Makefile                       all targets, for ten minutes of CPU time each
#   make -f tests/fuzz/Makefile images SECONDS=60     one of them
# It needs Debian's clang-19, libclang-rt-19-dev and llvm-19. An input that fails is left in build/fuzz/.

TARGETS := images surfaces tables cases checkpoints
SECONDS := 600
CLANG := clang++-19
PYTHON := build/venv/bin/python
OUT := build/fuzz

# The parsers are compiled again, with the sanitizers. All else comes from the ordinary build.
PARSERS := $(wildcard geometry/readers/*.cpp solver/case/*.cpp) geometry/surfaces/mesh_files.cpp \
  geometry/surfaces/outline.cpp solver/flow/waveform.cpp solver/flow/waveform_file.cpp \
  solver/checkpoint/checkpoint_file.cpp
BUILT := $(shell find build/platform build/geometry build/backends build/solver -name 'libpumice_*.a')
LIBRARIES := -larchive -lexpat -lfmt -llz4 -lpng -ltbb -ltiff -lyaml-cpp -lz
SANITIZE := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
FLAGS := -std=c++20 -O1 -gline-tables-only -I. -D_GLIBCXX_ASSERTIONS $(SANITIZE) -fsanitize=fuzzer-no-link -MMD

.PHONY: all programs $(TARGETS)
.SECONDARY:
all: $(TARGETS)
programs: $(TARGETS:%=$(OUT)/fuzz_%)

# At the soft limit libFuzzer is sent SIGXCPU, which ends it with 128 + 24.
$(TARGETS): %: $(OUT)/fuzz_% $(OUT)/seeds
	mkdir -p $(OUT)/corpus/$@ $(OUT)/scratch
	ulimit -c 0; ulimit -S -t $(SECONDS); TMPDIR=$(OUT)/scratch $< -max_len=8192 -timeout=600 -rss_limit_mb=4096 \
	  -artifact_prefix=$(OUT)/$@- $(OUT)/corpus/$@ $(OUT)/seeds/$@ || test $$? = 152

$(OUT)/seeds: tests/fuzz/seeds.py tests/python/image_files.py
	rm -rf $@
	PYTHONPATH=tests/python $(PYTHON) $< $@

$(OUT)/fuzz_%: $(OUT)/tests/fuzz/%.o $(OUT)/parsers.a
	$(CLANG) $(SANITIZE) -fsanitize=fuzzer $(LDFLAGS) -o $@ -Wl,--start-group $^ $(BUILT) -Wl,--end-group $(LIBRARIES)

$(OUT)/parsers.a: $(PARSERS:%.cpp=$(OUT)/%.o)
	rm -f $@
	ar rcs $@ $^

$(OUT)/%.o: %.cpp
	@mkdir -p $(@D)
	$(CLANG) $(FLAGS) -c $< -o $@

-include $(PARSERS:%.cpp=$(OUT)/%.d) $(TARGETS:%=$(OUT)/tests/fuzz/%.d)
