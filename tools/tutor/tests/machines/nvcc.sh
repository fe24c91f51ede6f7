#!/bin/sh
# A stand-in for nvcc whose programs run in the simulator, unchecked, as if that were a GPU.
# NVCC_SAYS makes it fail with that message, and PROGRAM_SAYS makes its programs do so.
# NVCC_NOTES makes it print that and succeed.
set -eu

echo "$*" >>nvcc.log
if [ "$1" = --version ]; then
    echo 'Cuda compilation tools, release 13.0'
    exit 0
fi
if [ -n "${NVCC_SAYS:-}" ]; then
    echo "$NVCC_SAYS" >&2
    exit 1
fi
[ -z "${NVCC_NOTES:-}" ] || echo "$NVCC_NOTES" >&2
case " $* " in *' -c '*)
    for word; do
        shift
        case $word in -std=* | -Wno-* | -gencode=* | --ex*) ;; *) set -- "$@" "$word" ;; esac
    done
    exec cc -isystem "$(dirname "$(command -v warpsim)")/../lib/warpsim/include" "$@"
    ;;
esac
for word; do
    shift
    output=$word
    case $word in
    inputs-of-*) set -- "$@" --dependencies "$word" ;;
    -I* | -D* | *.cu | *.c | *.o) set -- "$@" "$word" ;;
    esac
done
[ -n "${PROGRAM_SAYS:-}" ] || WARPSIM_CLANG='' warpsim --no-check --build "$output.built" "$@"
cat >"$output" <<SCRIPT
#!/bin/sh
[ -z "\${PROGRAM_SAYS:-}" ] || { echo "\$PROGRAM_SAYS"; exit 1; }
exec warpsim --no-check --run "$output.built" -- "\$@"
SCRIPT
chmod +x "$output"
