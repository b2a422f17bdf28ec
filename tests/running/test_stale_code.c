// A verdict belongs to the code that ran, whatever the cache, a checkpoint or the loader has to offer.
#include "tests/program.h"

static void use_own_cache_and_path(void) {
    enter_scratch();
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path = g_strconcat(here, "/bin:", g_getenv("PATH"), NULL);
    g_setenv("XDG_CACHE_HOME", here, true);
    g_setenv("PATH", path, true);
    g_setenv("CONFORM", PROGRAM, true);
}

TestSuite(stale_code, .init = use_own_cache_and_path, .fini = leave_scratch);

// In a script, `check` runs conform on f16's neg and prints its exit status, and `library NAME CODE` builds
// one.
static void expect_statuses(const char *script, const char *statuses) {
    g_autofree char *whole = g_strconcat(
        "set -e; cc=$(command -v gcc); rm -rf case; mkdir -p bin case; cd case; trap 'rm -f ../bin/*' EXIT\n"
        "check() { \"$CONFORM\" --device cpu --op neg --format f16 \"$@\" >log 2>&1 && printf 0 || printf $?; cat log >&2; }\n"
        "library() { name=$1 code=$2; shift 2; echo \"$code\" | $cc -shared -fPIC -fno-builtin -x c - -x none -o $name \"$@\"; }\n",
        script, NULL);
    put_file("script", whole);
    spawn("sh script");
    cr_expect_str_eq(last.out, statuses, "%s, not %s, from:\n%s\n%s", last.out, statuses, script, last.err);
}

// In each, the preprocessed source and the command line stay as they were.
#define TWICE(make, options)                                                                                 \
    "echo 'extern const unsigned sign;' >sign.h\n"                                                           \
    "for sign in 32768 16384; do " make "\n check --include sign.h --expr 'a ^ sign' " options "; done"
#define SIGN_OBJECT "echo \"const unsigned sign = $sign;\" >sign.c; $cc -fPIC -c sign.c; "
#define SIGN_ASSEMBLY "echo \".data; .globl sign; sign: .long $sign\" >sign.s; "

Test(stale_code, the_cache_answers_for_no_code_that_changed_unseen) {
    static const char *const routes[] = {
        "printf '#!/bin/sh\\ncase \" $* \" in *\" -E \"*|*\\\\#*|*version*) exec %s \"$@\"; esac; exec %s \"$@\" sign.o\\n' $cc $cc >../bin/cc\n"
        "chmod +x ../bin/cc\n" TWICE(SIGN_OBJECT, ""),
        "echo 'int main(int n, char **v) { char *w[99] = {0}; memcpy(w, v, n * sizeof *v);\n"
        "  if (!strcmp(v[n - 2], \"-o\")) w[n] = \"sign.o\"; return execvp(w[0] = \"gcc\", w); }' |\n"
        "  $cc -include string.h -include unistd.h -x c - -o ../bin/cc\n" TWICE(SIGN_OBJECT, ""),
        "printf '#!/bin/sh\\nexec %s \"$@\" sign.s\\n' $(command -v as) >../bin/as; chmod +x ../bin/as\n" TWICE(
            SIGN_ASSEMBLY, "--cc gcc"),
        "printf '#!/bin/sh\\nexec %s \"$@\" sign.o\\n' $(command -v ld) >../bin/ld; chmod +x ../bin/ld\n" TWICE(
            SIGN_OBJECT, "--cc gcc"),
        "echo sign.o >options\n" TWICE(SIGN_OBJECT, "--cflags @options"),
        "printf '*endfile:\\n+ sign.o\\n' >my.specs\n" TWICE(SIGN_OBJECT,
                                                             "--cc gcc --cflags -specs=my.specs"),
        "echo 'INPUT(libsign.a)' >libm.so; export LIBRARY_PATH=$PWD\n" TWICE(
            SIGN_OBJECT "ar rc libsign.a sign.o", "--cc gcc --cflags -L."),
        "echo '__asm__(\".inc\" \"lude \\\"sign.s\\\"; .text\");' >asm.h\n" TWICE(SIGN_ASSEMBLY,
                                                                                  "--include asm.h"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        expect_statuses(routes[i], "01");
}

Test(stale_code, gcc_and_clang_themselves_are_cached) {
    expect_statuses("for compiler in gcc clang gcc clang; do check --expr 'a ^ 0x8000' --cc $compiler\n"
                    "  printf %s $(ls ../conform | wc -l); done",
                    "01020202");
}

// The first subject is finished when the second kills conform, so the checkpoint holds its pass.
#define STOPPED_THEN(code, before, change)                                                                                    \
    "cat >s.yaml <<'END'\n{op: neg, format: f16, flags: -O1, include: [dlfcn.h, stdio.h, stdlib.h, unistd.h],\n"              \
    " prelude: 'static unsigned s; static void (*f)(unsigned *);',\n"                                                         \
    " subjects: [{name: first, code: 'a ^ (s ? s : (" code ", s))'},\n"                                                       \
    "   {name: stops, code: '(s++ || access(\"hold\", F_OK) || (rename(\"hold\", \"held\"), pause()), a ^ 0x8000)'}]}\nEND\n" \
    "touch hold\n" before "\n\"$CONFORM\" --device cpu --suite s.yaml --jobs 1 --out out >&2 &\n"                             \
    "until [ -e held ]; do kill -0 $!; sleep 0.01; done; kill $!; wait; cp -r out kept\n"                                     \
    "check --suite s.yaml --jobs 1 --out kept --resume; grep -c 'started over' log | tr -d '\\n'\n" change                    \
    "\ncheck --suite s.yaml --jobs 1 --out out --resume"

#define SETS_SIGN(value) "'void set(unsigned *s) { *s = " value "; }'"

Test(stale_code, a_checkpoint_answers_for_no_code_that_changed_unseen) {
    static const char *const routes[] = {
        STOPPED_THEN("fscanf(fopen(\"sign\", \"r\"), \"%x\", &s)", "echo 8000 >sign", "echo 4000 >sign"),
        STOPPED_THEN("fscanf(popen(\"cat sign\", \"r\"), \"%x\", &s)", "echo 8000 >sign", "echo 4000 >sign"),
        STOPPED_THEN("s = fopen(\"other\", \"r\") ? 1 : 0x8000", "", "touch other"),
        STOPPED_THEN("s = getenv(\"OTHER\") ? 1 : 0x8000", "", "export OTHER=1"),
        STOPPED_THEN("f = dlsym(dlopen(\"./plug.so\", RTLD_NOW), \"set\"), f(&s)",
                     "library plug.so " SETS_SIGN("0x8000"), "library plug.so " SETS_SIGN("1")),
        STOPPED_THEN("s = 0x8000 + a64l(\".\")", "",
                     "library first.so 'long a64l(const char *s) { return 1; }'\n"
                     "export LD_PRELOAD=$PWD/first.so ASAN_OPTIONS=verify_asan_link_order=0"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        expect_statuses(routes[i], "001");
}

// No watch sees what access() answers.
Test(stale_code, a_finished_run_is_run_again) {
    expect_statuses(
        "for step in 1 2; do\n"
        "  check --include unistd.h --expr 'a ^ 0x8000 ^ (!a && !access(\"fault\", F_OK))' --out out --resume\n"
        "  touch fault; done",
        "01");
}

Test(stale_code, shards_that_read_different_files_are_not_merged) {
    expect_statuses(
        "echo 'static unsigned s; __attribute__((constructor)) static void get(void) { fscanf(fopen(\"sign\", \"r\"), \"%x\", &s); }' >get.h\n"
        "shard() { check --include stdio.h --include get.h --expr 'a ^ s' --shard $1/2 --out $1; }\n"
        "merge() { \"$CONFORM\" merge 0 1 >&2 && printf 0 || printf $?; }\n"
        "echo 8000 >sign; shard 0; shard 1; merge; echo 4000 >sign; shard 1; merge",
        "00012");
}

#define NAMING(inputs, code)                                                                                 \
    "\necho '{" inputs                                                                                       \
    ", op: neg, format: f16, prelude: \"unsigned sign(void), XXH_versionNumber(void);\",\n"                  \
    " subjects: [{name: it, code: \"a ^ (unsigned)" code "\"}]}' >s.yaml; check --suite s.yaml"

// Each passes only with the named function, which the usual one of that name does not resemble.
Test(stale_code, the_function_is_the_one_in_the_named_library) {
#define OWN(name) "'float " name "(float x) { return 32768; }'"
    static const char *const routes[] = {
        "library libmine.so " OWN("expf") NAMING("libraries: ./libmine.so", "expf(a)"),
        "library libmine.so " OWN("expf")
            NAMING("libraries: ./libmine.so, flags: -O3 -ffast-math -march=native", "expf(a)"),
        "library libmine.so " OWN("fabsf") NAMING("libraries: mine, library_paths: .", "fabsf(a)"),
        "echo " OWN("sqrtf") " >mine.c" NAMING("sources: mine.c", "sqrtf(4)"),
        "echo " OWN("floorf") " >mine.c; $cc -fPIC -c mine.c; ar rc libmine.a mine.o" NAMING(
            "libraries: ./libmine.a", "floorf(a)"),
        "library libm.so.6 " OWN("cosf") " -Wl,-soname,libm.so.6" NAMING("libraries: ./libm.so.6", "cosf(a)"),
        "library libmine.so '#include <ctype.h>\nunsigned XXH_versionNumber(void) { volatile int c = 65; return isalpha(c) ? 32768 : 0; }'" NAMING(
            "libraries: ./libmine.so", "XXH_versionNumber()"),
        "library libinner.so 'unsigned XXH_versionNumber(void) { return 32768; }'\n"
        "library libmine.so 'unsigned XXH_versionNumber(void); unsigned sign(void) { return XXH_versionNumber(); }' "
        "-L. -linner -Wl,-rpath,$PWD" NAMING("libraries: ./libmine.so", "sign()"),
        "mkdir old; library old/libmine.so 'unsigned sign(void) { return 1; }' -Wl,-soname,libmine.so\n"
        "library libmine.so 'unsigned sign(void) { return 32768; }' -Wl,-soname,libmine.so\n"
        "export LD_LIBRARY_PATH=$PWD/old" NAMING("libraries: ./libmine.so", "sign()"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        expect_statuses(routes[i], "0");
    expect_statuses("library libmine.so 'unsigned sign(void) { return 32768; }' -Wl,-soname,libmine.so\n"
                    "library new.so 'unsigned sign(void) { return 1; }' -Wl,-soname,libmine.so" NAMING(
                        "libraries: ./new.so", "sign()"),
                    "3");
    expect_in(last.err, "calls itself libmine.so");
}

Test(stale_code, a_reproducer_calls_the_named_library_too) {
    expect_statuses(
        "library libmine.so 'float fabsf(float x) { return 0; }'\n"
        "echo '{libraries: ./libmine.so, op: neg, format: f16,\n"
        " subjects: [{name: it, code: \"a ^ (unsigned)fabsf(32768)\"}]}' >s.yaml\n"
        "check --suite s.yaml --out out; \"$CONFORM\" repro out it --out made >&2; cd made\n"
        "sed -n 's|^//   ||p' *.c | head -1 | sh >&2 || printf $?; ls -l >&2; test -x it_neg_f16 && printf built",
        "11built");
}
