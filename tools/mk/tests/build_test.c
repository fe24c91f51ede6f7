// The build's rules, on a tutor of a few tiny files that prints which of them it was linked from.
#include "common/text.h"
#include "tests/support/support.h"

#define TINY_TREE                                                                                  \
    "mkdir -p \"$0/tools/tutor\" \"$0/tools/common\" \"$0/tests\" \"$0/tools/warpsim/include\"\n"  \
    "cp -R Makefile \"$0\"; cp -R tools/mk \"$0/tools\"; cd \"$0\"\n"                              \
    "echo 'int main(void) { return 0; }' >tools/tutor/main.c\n"                                    \
    "mkdir tools/engine; echo 'int engine;' >tools/engine/engine.c\n"                              \
    "for name in a b; do\n"                                                                        \
    "echo \"int puts(const char *); __attribute__((constructor)) static void say(void) { "         \
    "puts(\\\"$name\\\"); }\" >tools/common/$name.c\n"                                             \
    "done\n"                                                                                       \
    "build() { make -s build/bin/tutor; build/bin/tutor | xargs echo linked; }\n"

static void expect_output(const char *script, const char *expected) {
    OWNED char *folder = support_folder();
    OWNED char *text = text_format("%s%s", TINY_TREE, script);
    Command command = {0};
    command_add(&command, "sh", "-ec", text, folder);
    ProcessResult result = support_run(&command);
    support_expect_status(result, 0);
    cr_expect_str_eq(result.output, expected);
    free(result.output);
}

Test(build, leaves_no_part_of_a_product_when_killed) {
    expect_output(
        "echo 'while [ $1 != -o ]; do shift; done; echo part >$2; kill -9 0' >killer\n"
        "killed() { (setsid -w make build/bin/tutor CC='sh killer' || true) >log 2>&1; }\n"
        "killed; grep -rlx part build | sed 's/.*[.]//'; build\n"
        "rm build/bin/tutor; killed; ls build/bin; build",
        "new\nlinked a b\ntutor.new\nlinked a b\n");
}

Test(build, replaces_products_that_are_cut_short) {
    expect_output("build >log\n"
                  "for size in 0 100; do truncate -s $size build/obj/tools/common/a.o; build\n"
                  "truncate -s $size build/bin/tutor; build; done\n"
                  "truncate -s 9 build/obj/tools/common/a.d; build",
                  "linked a b\nlinked a b\nlinked a b\nlinked a b\nlinked a b\n");
}

Test(build, forgets_a_removed_source) {
    expect_output("build; rm tools/common/b.c; build", "linked a b\nlinked a\n");
}

Test(build, notices_a_source_that_is_renamed_over_another) {
    expect_output("build; mv tools/common/b.c tools/common/a.c; build", "linked a b\nlinked b\n");
}

Test(build, does_nothing_twice) {
    expect_output("build; make -s build/bin/tutor CC=false", "linked a b\n");
}

Test(build, keeps_its_copy_of_the_headers_exact) {
    expect_output("(cd tools/warpsim/include; touch cuda_runtime.h kept.h gone.h)\n"
                  "copy=build/lib/warpsim/include; make -s $copy/cuda_runtime.h\n"
                  "rm $copy/kept.h tools/warpsim/include/gone.h\n"
                  "make -s $copy/cuda_runtime.h; ls $copy",
                  "cuda_runtime.h\nkept.h\n");
}

// Each letter is a way to disturb a finished build, and is printed if the command then runs.
Test(build, is_skipped_only_while_nothing_changes) {
    expect_output("done=build/lib/warpsim/precompiled/done\n"
                  "mkdir -p build/obj build/plain build/bin ${done%/*}; pwd -P >$done\n"
                  "echo whole >build/obj/a.o\n"
                  "try() { tools/mk/if-changed.sh build checking \"$@\"; }\n"
                  "say() { try printf $1; try printf AGAIN; sleep 0.02; }\n"
                  "say a; touch -d 2001-01-01 tools/common/a.c; say b; rm tools/common/b.c; say c\n"
                  ": >build/obj/a.o; say d; touch Makefile; try false || say e\n"
                  "touch Makefile; try sh -c 'sleep 0.02; touch tools/common/a.c'; say f\n"
                  "echo /elsewhere >$done; try printf g; try printf g",
                  "abcdefgg");
}
