#!/bin/sh
# Installs what a kind of work needs and this machine lacks. It never touches a driver.
# Usage: setup.sh reading|running|demo|checking|submitting|grading|opencl|testing|ccache|newest-clang|examples|docs|site|browser|tidy|lint...
#        setup.sh cublas|cufft|curand (what the simulator computes that library's results with)
#        setup.sh library NAMES       (what an example links with)
#        setup.sh c++ CLANG           (the C++ library that this clang uses)
#        setup.sh --have libraries    (only asks)
set -eu

missing=
optional=

compiles() {
    printf '#include <%s>\n' "$@" | "${CC:-cc}" -E -x c - >/dev/null 2>&1
}

have() {
    command -v "$1" >/dev/null 2>&1
}

need() {
    package=$1
    shift
    case "$missing " in *" $package "*) return ;; esac
    "$@" || missing="$missing $package"
}

# The work goes on if this package cannot be installed.
want() {
    package=$1
    shift
    case "$missing$optional " in *" $package "*) return ;; esac
    "$@" || optional="$optional $package"
}

have_libraries() {
    compiles ini.h jansson.h csv.h
}

have_clang() {
    for name in "${WARPSIM_CLANG:-}" clang++ clang++-22 clang++-21 clang++-20 clang++-19 clang++-18 clang++-17 clang++-16 clang++-15 clang++-14; do
        if have "$name"; then
            return 0
        fi
    done
    return 1
}

have_card() {
    [ "${BACKEND:-}" != sim ] && nvidia-smi -L 2>/dev/null | grep -q GPU &&
        { have "${NVCC:-nvcc}" || have "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"; }
}

has_cxx_headers() {
    echo '#include <cmath>' | "$1" -E -x c++ - >/dev/null 2>&1
}

has_shared_library() {
    test -e "$("${CC:-cc}" -print-file-name="$1")" || /sbin/ldconfig -p 2>/dev/null | grep -qF "$1 "
}

have_venv() {
    python3 -c 'import ensurepip, venv' 2>/dev/null
}

need_libraries() {
    if ! have_libraries; then
        need libc6-dev compiles stdio.h
        need libinih-dev compiles ini.h
        need libjansson-dev compiles jansson.h
        need libcsv-dev compiles csv.h
    fi
    need binutils have addr2line
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    else
        sudo "$@"
    fi
}

# Leaves what apt printed in $log. sudo asks for a password on the terminal, so that still shows.
apt_install() {
    # shellcheck disable=SC2086 # The list is meant to split.
    have apt-get && log=$(
        exec 2>&1
        as_root apt-get update -qq || true
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1
    )
}

install() {
    log=
    echo "Installing$missing$optional" >&2
    if apt_install "$missing$optional"; then
        return 0
    fi
    [ -z "$log" ] || printf '%s\n' "$log" >&2
    lacking=$missing$optional
    if [ -n "$missing" ] && [ -n "$optional" ] && apt_install "$missing"; then
        lacking=$optional
        missing=
    fi
    echo "They could not be installed from here. On Debian or Ubuntu, run:" >&2
    echo "    sudo apt-get install$lacking" >&2
    [ -z "$missing" ]
}

needs_of() {
    case $1 in
    reading)
        need_libraries
        ;;
    running | demo)
        need_libraries
        if [ "$1" = demo ] && ! compiles criterion/criterion.h; then
            need libcriterion-dev have_card
        fi
        have_clang || need clang have_card
        ;;
    checking)
        needs_of demo
        need libcriterion-dev compiles criterion/criterion.h
        # With a GPU, a check can go on without clang, though its verdict is at best "incomplete".
        want clang have_clang
        ;;
    grading)
        needs_of checking
        need libarchive-dev compiles archive.h
        need nettle-dev compiles nettle/hmac.h
        need libutf8proc-dev compiles utf8proc.h
        need libseccomp-dev compiles seccomp.h
        # Without bubblewrap, the grader looks for another kind of isolation.
        want bubblewrap have bwrap
        # Without SIM, the class page says that it compared nothing.
        want similarity-tester have sim_c++
        ;;
    submitting)
        need zip have zip
        ;;
    opencl)
        need ocl-icd-opencl-dev compiles CL/cl.h
        need pocl-opencl-icd test -e /etc/OpenCL/vendors/pocl.icd
        ;;
    cublas)
        need libopenblas0-serial has_shared_library libopenblas.so.0
        ;;
    cufft)
        need libfftw3-double3 has_shared_library libfftw3.so.3
        ;;
    curand | nccl | cccl | nvrtc | cuda | cudadevrt) ;;
    testing)
        needs_of grading
        needs_of cublas
        needs_of cufft
        needs_of opencl
        need git have git
        need unzip have unzip
        needs_of submitting
        need libxml2-utils have xmllint
        need libstb-dev compiles stb/stb_image_write.h
        ;;
    ccache)
        want ccache have ccache
        ;;
    newest-clang)
        newest=$(apt-cache search --names-only '^clang-(1[7-9]|2[0-2])$' 2>/dev/null | cut -d ' ' -f 1 | sort | tail -n 1)
        [ -z "$newest" ] || want "$newest" have "$newest"
        ;;
    examples)
        need g++ have g++
        need libstb-dev compiles stb/stb_image_write.h
        need libffmpeg-nvenc-dev compiles ffnvcodec/dynlink_cuda.h
        ;;
    docs)
        need python3-venv have_venv
        ;;
    site)
        needs_of docs
        need libjs-katex test -e /usr/share/javascript/katex/fonts/KaTeX_Main-Regular.woff2
        ;;
    browser)
        needs_of site
        need chromium-headless-shell have chromium-headless-shell
        ;;
    tidy)
        need clang-tidy-14 have clang-tidy-14
        need clang-14 have clang++-14
        need llvm-14-dev test -e /usr/lib/llvm-14/include/llvm/ADT/StringRef.h
        need libclang-14-dev test -e /usr/lib/llvm-14/include/clang/AST/ASTContext.h
        ;;
    lint)
        needs_of tidy
        need clang-format-14 have clang-format-14
        need shellcheck have shellcheck
        need nodejs have node
        need eslint have eslint
        # eslint only recommends these, but reads no settings and prints no report without them.
        for module in chalk js-yaml strip-ansi text-table; do
            need "node-$module" test -e "/usr/share/nodejs/$module"
        done
        need node-typescript have tsc
        ;;
    *)
        echo "usage: $0 reading|running|demo|checking|submitting|grading|opencl|testing|ccache|newest-clang|examples|docs|site|browser|tidy|lint..." >&2
        exit 2
        ;;
    esac
}

case ${1:-} in
--have)
    have_libraries
    exit
    ;;
c++)
    # clang uses the newest gcc's C++ library, whose headers Ubuntu 22.04 may not have installed.
    gcc_folder=$("$2" -v 2>&1 | sed -n 's/^Selected GCC installation: //p')
    need "libstdc++-${gcc_folder##*/}-dev" has_cxx_headers "$2"
    ;;
library)
    for name in $2; do
        need "lib$name-dev" test -e "$("${CC:-cc}" -print-file-name="lib$name.so")"
    done
    ;;
*)
    for work in "${@:-}"; do
        needs_of "$work"
    done
    ;;
esac

if [ -n "$missing$optional" ]; then
    install
fi
