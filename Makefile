# Short cuts over the presets in CMakePresets.json. Each installs the packages it needs first.
CODE = $(shell find include src bake import cli play examples bench tests -name '*.[ch]' -o -name '*.cpp')
JOBS = $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all run test bench lint format clean

all:
	@scripts/install-packages build
	cmake --preset release --log-level=WARNING
	cmake --build build

run: all
ifneq ($(DISPLAY)$(WAYLAND_DISPLAY),)
	build/navfolk-play
else
	@echo "There is no display, so the playground's menu goes to build/playground.png instead."
	build/navfolk-play --at 5 --screenshot build/playground.png
endif

test:
	@scripts/install-packages build test
	cmake --preset debug --log-level=WARNING
	cmake --build build/debug
	ctest --test-dir build/debug --parallel $(JOBS) --output-on-failure --no-tests=error

bench: all
	cmake --preset release --log-level=WARNING -DNAVFOLK_BENCH=ON
	cmake --build build
	build/bench/navfolk-bench

lint:
	@scripts/install-packages build test lint
	@clang-format --dry-run --Werror $(CODE)
	cmake --preset lint-gcc --log-level=WARNING
	cmake --build build/lint-gcc
	cmake --preset lint-clang --log-level=WARNING
	cmake --build build/lint-clang
	@printf '%s\n' $(filter-out %.h,$(CODE)) | xargs -P $(JOBS) -n 4 clang-tidy --quiet -p build/lint-clang

format:
	@scripts/install-packages lint
	@clang-format -i $(CODE)

clean:
	rm -rf build
