# Sourced by ./dev: the whole of `./dev test`. Browser tests mostly wait for streams, so two files run at once, and
# the compilers take the CPU that they leave.

LOGS=target/logs
declare -A running

# in_background NAME NICENESS COMMAND...: its output is kept for `await`.
in_background() {
  local name=$1 niceness=$2
  shift 2
  echo "Started in the background: $name ($LOGS/$name.log)" >&2
  # In a process group of its own, so that all of it can be stopped.
  set -m
  (renice --priority "$niceness" --pid $BASHPID >/dev/null && "$@") </dev/null >"$LOGS/$name.log" 2>&1 &
  running[$name]=$!
  set +m
}

await() {
  local status=0
  echo "Waiting for $1, after $SECONDS s" >&2
  wait "${running[$1]}" || status=$?
  unset "running[$1]"
  cat "$LOGS/$1.log"
  [ $status -eq 0 ] || echo "Failed: $1" >&2
  return $status
}

stop_background() {
  for pid in "${running[@]}"; do kill -- "-$pid" 2>/dev/null || true; done
}

build_package() {
  build --package
  build pack
}

check_sources() {
  lint
  cargo test --workspace --exclude streamgauge-site --features streamgauge/report
}

test_all() {
  local files=(tests/node/*.test.js tests/browser/*.test.js) on_site='support/(demo|site|stacks)\.js'
  mkdir -p $LOGS
  trap stop_background EXIT
  need_wasm_target
  need_rust_linters
  in_background tools 0 cargo build --package=streamgauge-{bindgen,server,typegen}
  in_background package 0 build_package
  # In the foreground, where sudo can ask for a password.
  need_test_programs
  need_npm_packages tests
  await tools
  await package

  in_background site 10 build site
  in_background linters-and-native-tests 19 check_sources
  FILES_AT_ONCE=2 run_tests $(grep -LE "$on_site" "${files[@]}")
  await site
  FILES_AT_ONCE=2 run_tests $(grep -lE "$on_site" "${files[@]}")
  await linters-and-native-tests
  echo "All passed, in $SECONDS s" >&2
}
