// Suites for users' own code: whole arrays, paths and libraries, and the examples.
#include "tests/program.h"
#include <glib/gstdio.h>

TestSuite(own_code, .init = enter_scratch, .fini = leave_scratch);

Test(own_code, whole_arrays_meet_body_and_tail) {
    sweep("--device cpu --quick --suite '" SOURCE_ROOT "/tests/whole.yaml'");
    expect_statuses_as_named();
    expect_in(
        last.out,
        "0x1234 (5.68e-28) gave 0x9235 (-5.711e-28), want 0x9234 (-5.68e-28) in a call of 1 to 3 elements");
}

Test(own_code, whole_arrays_on_a_gpu, .init = use_standin_cuda) {
    put_file(
        "s.yaml",
        "language: cuda\nwhole_array: true\nop: neg\nformat: f16\nkernels: true\nprelude: |\n"
        "  __global__ void negate(const uint16_t *a, uint16_t *out, size_t n) {\n"
        "      size_t i = blockIdx.x * blockDim.x + threadIdx.x;\n      if (i < n) out[i] = a[i] ^ 0x8000;\n  }\n"
        "subjects: [{name: right, code: 'negate(a, out, n)'}, {name: wrong odd tail, code: 'negate(a, out, n & ~1)'},\n"
        "  {name: wrong 16-bit grid, code: 'if (blockIdx.x < 65535) negate(a, out, n)'}]\n");
    sweep("--device cuda:0 --suite s.yaml");
    expect_statuses_as_named();
}

Test(own_code, paths_start_from_the_suites_folder) {
    g_mkdir_with_parents("my project/include", 0700);
    put_file("my project/include/mine.h", "unsigned negate(unsigned), magnitude(unsigned);\n");
    put_file("my project/magnitude.c", "unsigned magnitude(unsigned a) { return a & 0x7fff; }\n");
    put_file(
        "my project/s.yaml",
        "format: f16\ninclude: mine.h\ninclude_paths: include\nsources: magnitude.c\nlibrary_paths: .\nlibraries: [mine]\n"
        "subjects: [{name: negate, op: neg}, {name: magnitude, op: abs}]\n");
    for (int faulty = 0; faulty < 2; faulty++) {
        put_file("negate.c", faulty ? "unsigned negate(unsigned a) { return a; }"
                                    : "unsigned negate(unsigned a) { return a ^ 0x8000; }");
        spawn("cc -shared -fPIC negate.c -o 'my project/libmine.so'");
        conform("--device cpu --suite 'my project/s.yaml'");
        expect_status(faulty);
    }
    g_remove("my project/magnitude.c");
    conform("--device cpu --suite 'my project/s.yaml'");
    expect_status(2);
    expect_in(last.err, "s.yaml:4: there is no file");
}

Test(sweeps, the_example_suites_pass) {
    static const char *const examples[] = {"eigen", "imath", "fp16"};
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        conform("--device cpu --quick --suite '" SOURCE_ROOT "/examples/%s.yaml'", examples[i]);
        expect_status(0);
        expect_in(last.out, " 0 skipped");
    }
}
