#!/bin/sh
# Holds make chat, on the published weights, to the tokens that the transformers library chose.
# tutorial19/checks/record_greedy.py recorded those. The weights are fetched if they are not here.
set -eu

tutor=$1
recorded=tutorial19/checks/greedy.tsv
export BACKEND=sim

fail() {
    printf 'chat.sh: %s\n%s\n' "$1" "$output" >&2
    exit 1
}

expect() {
    printf '%s\n' "$output" | grep -q "$@" || fail "this lacks $*"
}

field() {
    grep -v '^#' "$recorded" | sed -n "$1p" | cut -f "$2"
}

# Takes the last step to use, and the number of a recorded prompt.
expect_tokens() {
    tokens=$(field "$2" 2)
    output=$("$tutor" chat "$1" --solutions --backend sim -- --ids "--prompt=$(field "$2" 1)" \
        "--tokens=$(echo "$tokens" | wc -w)") || fail "$1 did not run"
    expect -Fx -e "$tokens"
}

expect_refusal() {
    message=$1
    shift
    if output=$(make -s chat SOLUTIONS=1 STEP=gpt2_embed "$@" 2>&1); then
        fail "$* was accepted"
    fi
    expect -F -e "$message"
}

export TIMING=0
expect_tokens gpt2_graph 1
expect_tokens gpt2_sample 2
expect -F 'gpt2_layernorm, gpt2_matvec'
expect_tokens gpt2_embed 3
expect -F 'the C reference for the rest'

# Neither make nor the shell may read anything into a prompt, and a character may span two tokens.
# shellcheck disable=SC2016
prompt='-$(error x) `false` "$5" 猫'
output=$(make -s chat SOLUTIONS=1 STEP=gpt2_embed TOKENS=1 PROMPT="$prompt") || fail 'make failed'
expect -F -e "$prompt"
expect_refusal 'has no config.json' WEIGHTS=tests
expect_refusal 'do not fit in 1024' TOKENS=1024

# Rounding the weights could change the text, but does not do so this early. The memory of an H100
# allows about 11,000 tokens a second.
TIMING=1
expect_tokens gpt2_overlap 2
expect -E '^Estimated for the h100, .*: [0-9]{4} tokens/s'
echo 'make chat gives the tokens that transformers gives.'
