// With the vendors' real compilers: the cache answers for the same code, and for no other.
#include "devices/gpu/rtc_inputs.h"
#include "tests/program.h"
#include "tests/toolkit.h"

static void finish(void) {
    close_toolkit();
    leave_scratch();
}

TestSuite(gpu_cache, .init = enter_scratch, .fini = finish);

static const char kernel[] = "extern \"C\" __global__ void put(int *x) { *x = VALUE; }\n";

static GBytes *compile_with(const char *opening, const char *flags) {
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    return compile_text(g_strconcat(opening, "\n", kernel, NULL), (const char *const *)words, false);
}

static void expect_edit_is_seen(const char *opening, const char *flags, const char *header) {
    put_file(header, "#define VALUE 1\n");
    g_autoptr(GBytes) before = compile_with(opening, flags);
    put_file(header, "#define VALUE 2\n");
    g_autoptr(GBytes) after = compile_with(opening, flags);
    cr_expect_not(g_bytes_equal(before, after), "the old code came back for '%s' with '%s'", opening, flags);
}

static guint cache_entries(void) {
    g_autoptr(GDir) folder = g_dir_open("cache/conform", 0, NULL);
    guint count = 0;
    while (folder && g_dir_read_name(folder))
        count++;
    return count;
}

static void expect_vendors_headers_are_cached(const char *target, const char *opening) {
    g_autofree char *cache = g_canonicalize_filename("cache", NULL);
    open_toolkit_with_cache(target, cache);
    guint before = cache_entries();
    g_bytes_unref(compile_with(opening, "-DVALUE=1"));
    cr_expect_eq(cache_entries(), before + 1);
}

Test(gpu_cache, nvrtc_sees_a_header_however_it_is_named) {
    expect_vendors_headers_are_cached("sm_90", "#include <cuda_bf16.h>");
    static const char *const routes[][2] = {
        {"#include <v.h>", "--include-path=."},
        {"", "-I. --pre-include=v.h"},
        {"/* a */ # /* b */ inc\\\nlude <v.h>", "-I."},
        {"#define NAME <v.h>\n#include NAME", "-I."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        expect_edit_is_seen(routes[i][0], routes[i][1], "v.h");
}

Test(gpu_cache, hiprtc_sees_a_header_however_it_is_found) {
    expect_vendors_headers_are_cached("gfx942", "#include <hip/hip_bf16.h>");
    spawn("mkdir far");
    expect_edit_is_seen("#include <v.h>", "-isystem far", "far/v.h");
    expect_edit_is_seen("", "-imacros far/v.h", "far/v.h");
    g_setenv("CPLUS_INCLUDE_PATH", "far", true);
    expect_edit_is_seen("#include <v.h>", "", "far/v.h");
    g_unsetenv("CPLUS_INCLUDE_PATH");
    // The system's folders are searched too, and the key has nothing of them.
    guint before = cache_entries();
    g_bytes_unref(compile_with("#include <sysexits.h>", "-DVALUE=EX_USAGE"));
    cr_expect_eq(cache_entries(), before);
}

static char *key_for(const char *option) {
    g_autoptr(GString) identity = g_string_new(NULL);
    GString *material = g_string_new(NULL);
    bool known = rtc_describe_inputs(
        identity, &(struct unit){"#include <v.h>\n", .headers = (const struct header[]){{0}}},
        (char *[]){(char *)option, NULL}, material);
    return g_string_free(material, !known);
}

Test(gpu_cache, the_compilers_variables_are_in_the_key) {
    static const char *const variables[][2] = {{"NVRTC_APPEND_FLAGS", "-I."},
                                               {"CPATH", "far:"},
                                               {"HIPRTC_COMPILE_OPTIONS_APPEND", "-O1  -include v.h"},
                                               {"AMD_COMGR_DRIVER_OPTIONS_APPEND", "-I ."}};
    put_file("v.h", "a telltale");
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        g_setenv(variables[i][0], variables[i][1], true);
        g_autofree char *key = key_for("-O2");
        expect_in(key, variables[i][1]);
        expect_in(key, "a telltale");
        g_unsetenv(variables[i][0]);
    }
}

Test(gpu_cache, an_option_that_may_read_a_file_rules_the_cache_out) {
    static const char *const options[] = {
        "@options",    "--use-pch=x",  "-Xptxas=--options-file=x", "-fmodules", "-Wp,-I,x",
        "--sysroot=x", "-include-pch", "-mlink-builtin-bitcode"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        cr_expect_null(key_for(options[i]), "%s", options[i]);
    g_setenv("HIPRTC_LINK_OPTIONS_APPEND", "more.bc", true);
    cr_expect_null(key_for("-O2"));
}

Test(gpu_cache, the_key_has_the_library_that_holds_hiprtcs_clang) {
    open_toolkit("gfx942");
    g_autoptr(GString) material = g_string_new(NULL);
    rtc_describe_libraries(material);
    expect_in(material->str, "libamd_comgr.so");
    expect_in(material->str, "libhiprtc.so");
}
