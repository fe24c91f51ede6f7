#include "warpsim/cli/nvcc_options.h"

#include <stdio.h>
#include <string.h>

#include "common/files.h"

enum { OLDEST_ARCHITECTURE = 70, NEWEST_ARCHITECTURE = 121, USUAL_STANDARD = 17 };

// A value follows "=" or is the next word. That of a one-letter option may also follow directly.
typedef enum { NO_VALUE, VALUE, LIST } Arity;

typedef bool Taker(Options *options, const char *name, const char *value);

// warpsim's runtime stands in for these.
static const char BUILT_IN_LIBRARIES[] =
    "cuda cudart cudart_static cudadevrt culibos nvToolsExt nvidia-ml "
    "cusolver nvrtc cudnn";

// The runtime has these too, under names that the linker finds only once they are asked for.
static const char SIMULATED_LIBRARIES[] =
    "cublas cublas_static cublasLt cublasLt_static cufft cufft_static "
    "cufft_static_nocallback curand curand_static cusparse cusparse_static nccl nccl_static";

static bool is_among(const char *name, size_t length, const char *names) {
    for (size_t size; (size = strcspn(names, " ")); names += size + (names[size] == ' ')) {
        if (size == length && !strncmp(names, name, length)) {
            return true;
        }
    }
    return false;
}

static bool reject(const char *name, const char *value, const char *wanted) {
    fprintf(stderr, "warpsim: %s does not take '%s'. It takes %s.\n", name, value, wanted);
    return false;
}

static bool ignore(Options *options, const char *name, const char *value) {
    (void)options, (void)name, (void)value;
    return true;
}

static bool refuse(Options *options, const char *name, const char *value) {
    (void)options, (void)value;
    fprintf(stderr,
            "warpsim: nvcc's %s is not supported. warpsim makes objects, archives, modules and "
            "programs.\n",
            name);
    return false;
}

static bool preprocess(Options *options, const char *name, const char *value) {
    options->uses_per_thread_streams |=
        text_starts_with(value, "CUDA_API_PER_THREAD_DEFAULT_STREAM");
    // Many builds name the folder of NVIDIA's own headers, which must come after warpsim's.
    OWNED char *mark = text_format("%s/crt/host_defines.h", value);
    name = text_equal(name, "-I") && file_exists(mark) ? "-isystem" : name;
    if (name[2]) {
        command_add(&options->compiler_flags, name, value);
    } else {
        command_addf(&options->compiler_flags, "%s%s", name, value);
    }
    return true;
}

static bool add_library(Options *options, const char *name, const char *value) {
    bool is_library = text_equal(name, "-l");
    if (is_library && (text_equal(value, "gomp") || text_equal(value, "omp"))) {
        options->uses_openmp = true;
    } else if (is_library && is_among(value, strlen(value), SIMULATED_LIBRARIES)) {
        int length = (int)strcspn(value, "_");
        command_addf(&options->libraries, "-Wl,--wrap=%.*s_needs_l%.*s", length, value, length,
                     value);
    } else if (!is_library || !is_among(value, strlen(value), BUILT_IN_LIBRARIES)) {
        command_addf(&options->libraries, "%s%s", name, value);
    }
    return true;
}

static bool pass_to_linker(Options *options, const char *name, const char *value) {
    (void)name;
    OWNED char *words = text_format("-Wl,%s", value);
    for (char *space; (space = strchr(words, ' '));) {
        *space = ',';
    }
    command_add(&options->libraries, words);
    return true;
}

static bool set_standard(Options *options, const char *name, const char *value) {
    const char *year = strstr(value, "++");
    int standard = year ? (int)strtol(year + 2, NULL, 10) : 0;
    options->standard = standard > USUAL_STANDARD && standard < 98 ? standard : 0;
    return year || reject(name, value, "c++03 to c++20");
}

// The host's code is always optimised and instrumented in warpsim's own way, so only the options
// that change its meaning count.
static bool pass_to_host_compiler(Options *options, const char *name, const char *value) {
    (void)name;
    OWNED char *list = text_copy(value);
    char *rest = list;
    for (const char *word; (word = strsep(&rest, ", \""));) {
        OWNED char *start = text_format("%.2s", word);
        if (text_starts_with(word, "-fopenmp")) {
            options->uses_openmp = true;
        } else if (is_among(start, 2, "-D -I -U") && word[2]) {
            preprocess(options, start, word + 2);
        } else if (is_among(start, 2, "-l -L") && word[2]) {
            add_library(options, start, word + 2);
        }
    }
    return true;
}

// The value holds sm_NN or compute_NN. Of several, the default is chosen, or else the newest that
// is not past Hopper. Code for a GPU that is too old is compiled for the oldest.
static bool choose_architecture(Options *options, const char *name, const char *value) {
    if (is_among(value, strlen(value), "native all all-major")) {
        return true;
    }
    const char *digits = strchr(value, '_');
    char *end = NULL;
    long number = digits ? strtol(digits + 1, &end, 10) : 0;
    if (number < 10 || number > NEWEST_ARCHITECTURE) {
        return reject(name, value, "native, or sm_NN or compute_NN up to 121");
    }
    uint32_t wanted = (uint32_t)GREATER(number, OLDEST_ARCHITECTURE),
             chosen = options->architecture;
    if (!text_equal(name, "-gencode") || !chosen || wanted == DEFAULT_CAPABILITY ||
        (chosen != DEFAULT_CAPABILITY &&
         (chosen > 90 ? wanted < chosen : wanted >= chosen && wanted <= 90))) {
        options->architecture = wanted;
        options->is_for_one_chip = *end == 'a';
    }
    return true;
}

static bool set_output(Options *options, const char *name, const char *value) {
    (void)name;
    options->output = value;
    options->goal = options->goal ? options->goal : MAKE_PROGRAM;
    return true;
}

static bool set_goal(Options *options, const char *name, const char *value) {
    (void)value;
    options->is_relocatable |= text_equal(name, "-dc");
    options->runs_anyway |= text_equal(name, "-run");
    options->goal = text_equal(name, "-lib")     ? MAKE_ARCHIVE
                    : text_equal(name, "-dlink") ? MAKE_DEVICE_LINK
                                                 : MAKE_OBJECTS;
    return true;
}

static bool set_image_goal(Options *options, const char *name, const char *value) {
    (void)value;
    options->goal = MAKE_IMAGE;
    options->image_ending = name[1] == 'p' ? "ptx" : name[1] == 'c' ? "cubin" : "fatbin";
    return true;
}

static bool set_language(Options *options, const char *name, const char *value) {
    options->all_is_cuda = text_equal(value, "cu");
    return is_among(value, strlen(value), "c c++ cu") || reject(name, value, "c, c++ or cu");
}

static bool set_relocatable(Options *options, const char *name, const char *value) {
    options->is_relocatable = text_equal(value, "true");
    return options->is_relocatable || text_equal(value, "false") ||
           reject(name, value, "true or false");
}

static bool set_default_stream(Options *options, const char *name, const char *value) {
    return text_equal(value, "per-thread")
               ? preprocess(options, "-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1")
               : is_among(value, strlen(value), "legacy null") ||
                     reject(name, value, "legacy or per-thread");
}

static bool add_rule_flag(Options *options, const char *name, const char *value) {
    command_add(&options->rule_flags, name, value);
    return true;
}

// The first name of a row is the one that its function is given. --debug, --profile and --run are
// warpsim's own.
static const struct {
    const char *names;
    Arity arity;
    Taker *take;
} OPTIONS[] = {
    {"-I --include-path", LIST, preprocess},
    {"-D --define-macro", VALUE, preprocess},
    {"-U --undefine-macro", LIST, preprocess},
    {"-isystem --system-include", LIST, preprocess},
    {"-include --pre-include", LIST, preprocess},
    {"-l --library", LIST, add_library},
    {"-L --library-path", LIST, add_library},
    {"-Xlinker --linker-options", VALUE, pass_to_linker},
    {"-Xcompiler --compiler-options", VALUE, pass_to_host_compiler},
    {"-std --std", VALUE, set_standard},
    {"-arch --gpu-architecture", VALUE, choose_architecture},
    {"-gencode --generate-code", VALUE, choose_architecture},
    {"-o --output-file", VALUE, set_output},
    {"-c --compile -dw --device-w", NO_VALUE, set_goal},
    {"-dc --device-c", NO_VALUE, set_goal},
    {"-lib --lib", NO_VALUE, set_goal},
    {"-dlink --device-link", NO_VALUE, set_goal},
    {"-run", NO_VALUE, set_goal},
    {"-x --x", VALUE, set_language},
    {"-rdc --relocatable-device-code", VALUE, set_relocatable},
    {"-default-stream --default-stream", VALUE, set_default_stream},
    {"-MD", NO_VALUE, add_rule_flag},
    {"-MMD", NO_VALUE, add_rule_flag},
    {"-MP", NO_VALUE, add_rule_flag},
    {"-MF", VALUE, add_rule_flag},
    {"-MT", VALUE, add_rule_flag},
    {"-ptx --ptx", NO_VALUE, set_image_goal},
    {"-cubin --cubin", NO_VALUE, set_image_goal},
    {"-fatbin --fatbin", NO_VALUE, set_image_goal},
    {"-shared --shared -E --preprocess -M -MM", NO_VALUE, refuse},
    {"-g -G --device-debug -lineinfo --generate-line-info -pg -w --disable-warnings -v --verbose "
     "-m64 --m64 -link --link -keep --keep -src-in-ptx --source-in-ptx -res-usage -dlto -pthread "
     "-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda "
     "-expt-relaxed-constexpr --expt-relaxed-constexpr -use_fast_math --use_fast_math -restrict "
     "--restrict "
     "-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -Wno-deprecated-declarations "
     "-Wreorder "
     "-Wall -Wextra -allow-unsupported-compiler --allow-unsupported-compiler "
     "-extra-device-vectorization --extra-device-vectorization "
     "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
     "-forward-unknown-to-host-linker",
     NO_VALUE, ignore},
    {"-O --optimize -m --machine -t --threads -code --gpu-code -ccbin --compiler-bindir -cudart "
     "--cudart "
     "-Xptxas --ptxas-options -Xcudafe -Xnvlink --nvlink-options -Xfatbin -Werror --Werror "
     "-maxrregcount --maxrregcount -ftz --ftz -fmad --fmad -prec-div --prec-div -prec-sqrt "
     "--prec-sqrt "
     "-diag-suppress --diag-suppress -keep-dir --keep-dir -split-compile --split-compile",
     VALUE, ignore},
};

static bool apply(Options *options, size_t row, const char *value) {
    const char *names = OPTIONS[row].names;
    OWNED char *name = text_format("%.*s", (int)strcspn(names, " "), names);
    // A folder's name may hold a comma.
    if (OPTIONS[row].arity != LIST || file_exists(value)) {
        return OPTIONS[row].take(options, name, value);
    }
    OWNED char *list = text_copy(value);
    bool is_good = true;
    char *rest = list;
    for (const char *item; is_good && (item = strsep(&rest, ","));) {
        is_good = !*item || OPTIONS[row].take(options, name, item);
    }
    return is_good;
}

static size_t find_row(const char *word, size_t length) {
    size_t row = 0;
    while (row < COUNT_OF(OPTIONS) && !is_among(word, length, OPTIONS[row].names)) {
        row++;
    }
    return row;
}

int nvcc_options_take(Options *options, char **words) {
    const char *word = words[0];
    size_t length = strcspn(word, "="), row = find_row(word, length);
    const char *value = word[length] ? word + length + 1 : NULL;
    if (row == COUNT_OF(OPTIONS) && word[0] == '-' && word[1] && strchr("IDUlLOmt", word[1])) {
        row = find_row(word, 2);
        value = word + 2;
    }
    if (row == COUNT_OF(OPTIONS)) {
        return 0;
    }
    if (OPTIONS[row].take == refuse) {
        return refuse(options, word, value) ? 1 : -1;
    }
    bool takes_next = OPTIONS[row].arity != NO_VALUE && !value;
    if (takes_next && !words[1]) {
        fprintf(stderr, "warpsim: %s needs a value\n", word);
        return -1;
    }
    return apply(options, row, takes_next ? words[1] : value) ? 1 + takes_next : -1;
}

bool nvcc_options_is_for_linker(const char *path) {
    return text_ends_with(path, ".o") || text_ends_with(path, ".obj") ||
           text_ends_with(path, ".a") || text_ends_with(path, ".so");
}
