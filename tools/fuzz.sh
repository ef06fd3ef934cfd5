# shellcheck shell=bash
# `./dev fuzz`. Each reader starts from the project's own files of its kind, and keeps what it finds for the next run.

# fuzz_reader NAME LIMIT, where the limit is an option of libFuzzer
fuzz_reader() {
  local folder=$CARGO_TARGET_DIR/fuzz/$1 patterns seed count=0
  case $1 in
    hcl) patterns=('*.tf') ;;
    json) patterns=('*.tf.json') ;;
    typescript) patterns=('tests/programs/*.ts' 'tests/language/*.ts') ;;
    python) patterns=('tests/programs/*.py' 'tests/language/*.py') ;;
    units) patterns=('*.hcl') ;;
    record) patterns=('*.tfstate' '*plan*.json' '*state*.json') ;;
    template) patterns=('*.yaml') ;;
    tables) patterns=('*schema.json' '*verdicts*.json' '*infracost*.json' '*prices.csv' '*/random.bin') ;;
    *) fail "there is no reader \"$1\"" ;;
  esac
  mkdir -p "$folder/corpus"
  while read -r seed; do cp "$seed" "$folder/corpus/seed-$((count += 1))"; done < <(git ls-files "${patterns[@]}")
  say "fuzzing $1 with $2; what fails is kept in $folder"
  # Without a sanitizer, which needs a nightly compiler and has no unsafe code of ours to watch.
  # In a program of this size, tracing comparisons and the entropic schedule would take two thirds of the time.
  TWINFORM_READER=$1 cargo fuzz run --sanitizer none --no-trace-compares --codegen-units 16 --features libfuzzer-sys \
    readers "$folder/corpus" -- "$2" -max_len=8192 -entropic=0 -timeout=10 -rss_limit_mb=1024 -artifact_prefix="$folder/"
}
