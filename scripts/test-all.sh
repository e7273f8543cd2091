# Sourced by ./dev: the whole of `./dev test`. Browser tests mostly wait for streams, so two files run at once, and the
# compilers run on the CPU that they leave.

LOGS=target/logs
declare -A running

# in_background NAME NICENESS SCRIPT: its output is kept for `await`.
in_background() {
  echo "Started in the background: $1 ($LOGS/$1.log)" >&2
  # Linux divides the CPU between sessions first, and each browser has its own. So the job needs a nice session.
  setsid nice -n "$2" bash -c "echo $2 2>/dev/null >/proc/self/autogroup; $3" </dev/null >"$LOGS/$1.log" 2>&1 &
  running[$1]=$!
  # A user may set only one session's niceness in 100 ms.
  sleep 0.2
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

test_all() {
  local files=(tests/node/*.test.js tests/browser/*.test.js) on_site='support/(demo|site|stacks)\.js|dist/site' status=0
  local FILES_AT_ONCE=2
  mkdir -p $LOGS
  trap stop_background EXIT
  need_wasm_target
  need_rust_linters
  in_background tools 0 'cargo build --package=streamgauge-{bindgen,server,typegen}'
  in_background package 0 './dev build --package && ./dev build pack'
  # In the foreground, where sudo can ask for a password.
  need_test_programs
  need_npm_packages tests
  await tools
  await package

  in_background site 15 './dev build site'
  in_background linters-and-native-tests 19 \
    'scripts/lint.sh && cargo test --workspace --exclude streamgauge-site --features streamgauge/report'
  run_tests $(grep -LE "$on_site" "${files[@]}") | tee $LOGS/kit-tests.log || status=1
  await site
  run_tests $(grep -lE "$on_site" "${files[@]}") | tee $LOGS/site-tests.log || status=1
  await linters-and-native-tests || status=1
  # A CI service may show only the end of the output, so the failures come last.
  sed -sn '/failing tests:/,$p' $LOGS/{kit,site}-tests.log
  echo "Finished after $SECONDS s" >&2
  return $status
}
