# Short cuts over the presets in CMakePresets.json. Each installs the packages it needs first.
CODE = $(shell find include src import cli play examples bench tests -name '*.[ch]' -o -name '*.cpp')
JOBS = $(shell getconf _NPROCESSORS_ONLN)
SHELL_SCRIPTS = .ci/run scripts/* tests/matrix/*.sh tests/pinned/pin
PYTHON = tools tests/docs
PARTS = promises replay windows package csharp love memory fuzz web npm
JS = bindings/js

.PHONY: pin package matrix generate all run play-bench web web-test test bench lint format clean
.PHONY: amalgamate native nuget unity love npm npm-bench js-sources lint-js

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

# ASan's shorter records save a sixth of the time. Run a test by itself for whole stacks.
test: export ASAN_OPTIONS = quarantine_size_mb=32:malloc_context_size=6
test:
	@scripts/install-packages build test
	cmake --preset debug --log-level=WARNING
	cmake --build build/debug
	ctest --test-dir build/debug --parallel $(JOBS) --output-on-failure --no-tests=error

# Stores how tests/everything plays now, after a change of behaviour that is meant.
pin:
	@scripts/install-packages build test
	cmake --preset debug --log-level=WARNING
	cmake --build build/debug --target pinned
	tests/pinned/pin write build/debug/tests/pinned/pinned

package: all
	@scripts/install-packages package
	cpack --config build/CPackConfig.cmake -B build

# build/navfolk.c and build/navfolk.h
amalgamate:
	@scripts/install-packages generate
	python3 -B -m tools.amalgamate build

# The shared libraries that the packages below carry, in build/native.
native:
	@scripts/install-packages build cross
	scripts/build-native

nuget: native
	scripts/conda-tool dotnet pack bindings/nuget --output build

unity: native
	scripts/pack-unity

love: native
	@scripts/install-packages generate love
	scripts/pack-love

# `make matrix PARTS=replay` runs one part. docs/embedding.md says what each proves.
matrix:
	@scripts/install-packages build test package cross love matrix
	@for part in $(PARTS); do echo "== $$part"; tests/matrix/$$part.sh || exit; done

# Writes all that mirrors include/, and the chart of docs/performance.md.
generate:
	@scripts/install-packages build generate
	python3 -B -m tools.mirror write
	python3 -B tools/chart.py

bench: all
	@scripts/install-packages bench
	cmake --preset release --log-level=WARNING -DNAVFOLK_BENCH=ON
	cmake --build build
	build/bench/navfolk-bench $(if $(MAPS),--maps "$(MAPS)")

play-bench: all
	LIBGL_ALWAYS_SOFTWARE=1 build/navfolk-play --benchmark --quality low

# Debian's emscripten keeps its Node modules there.
web npm: export NODE_PATH = /usr/share/nodejs
web:
	@scripts/install-packages build web
	cmake --preset release --log-level=WARNING
	cmake --build build --target navfolk-cli
	emcmake cmake --preset web --log-level=WARNING
	cmake --build build/web
	@echo "Open build/web/site/index.html, or copy that folder to any web server."

web-test: web
	@scripts/install-packages browser
	node --test tests/web/play.test.mjs tests/web/input.test.mjs

%/node_modules: %/package-lock.json
	@scripts/install-packages npm
	npm ci --prefix $* --ignore-scripts --no-audit --no-fund
	@touch $@

js-sources: $(JS)/node_modules
	@scripts/install-packages generate
	python3 -B -m tools.mirror javascript $(JS)/src/generated

npm: js-sources
	@scripts/install-packages build web
	emcmake cmake --preset web --log-level=WARNING
	cmake --build build/web --target navfolk
	scripts/pack-npm

npm-bench: npm bench/js/node_modules
	node bench/js/main.js

lint-js: js-sources
	@scripts/install-packages lint
	$(JS)/node_modules/.bin/tsc --project $(JS) --noEmit
	$(JS)/node_modules/.bin/eslint --config $(JS)/eslint.config.js $(JS) bench/js tests/js/*.mjs tests/web \
		play/platform
	clang-format --dry-run --Werror $(JS)/host.c

lint: lint-js
	@scripts/install-packages build test lint
	@clang-format --dry-run --Werror $(CODE)
	python3 -B tools/layers.py
	shellcheck --external-sources $(SHELL_SCRIPTS)
	black --quiet --check --diff --line-length 120 $(PYTHON)
	flake8 --max-line-length 120 $(PYTHON)
	mypy --strict --cache-dir build/mypy tools
	scripts/lint-bindings
	cmake --preset lint-gcc --log-level=WARNING
	cmake --build build/lint-gcc
	cmake --preset lint-clang --log-level=WARNING
	@printf '%s\n' $(filter-out %.h,$(CODE)) | xargs -P $(JOBS) -n 4 clang-tidy --quiet -p build/lint-clang

format:
	@scripts/install-packages lint
	@clang-format -i $(CODE)
	@black --quiet --line-length 120 $(PYTHON)
	@for folder in bindings/csharp tests/csharp; do scripts/conda-tool dotnet format whitespace $$folder --folder; done
	@scripts/conda-tool stylua bindings/lua tests/lua

clean:
	rm -rf build
