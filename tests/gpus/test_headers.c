// Reads the vendors' installed headers: each function there is called by a subject that compiles for a GPU,
// or is excluded here with a reason.
#include "devices/toolkit.h"
#include "kernels/suite_file.h"
#include "tests/toolkit.h"

TestSuite(headers, .fini = close_toolkit);

static const struct {
    const char *pattern, *reason;
} exclusions[] = {
    {"__internal_*", "a helper, reached through the functions that call it"},
    {"__clamp_01", "a helper, reached through the _sat functions"},
    {"*bfloatraw*", "a private helper of __hip_bfloat16"},
    {"operator T", "a template, reached as each integer type's operator"},
    {"__shfl", "in CUDA, removed from sm_70 on"},
    {"__shfl_up", "in CUDA, removed from sm_70 on"},
    {"__shfl_down", "in CUDA, removed from sm_70 on"},
    {"__shfl_xor", "in CUDA, removed from sm_70 on"},
    {"amd_mixed_dot", "a dot product in f32, with no stated rounding"},
};

static bool is_excluded(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(exclusions); i++)
        if (g_pattern_match_simple(exclusions[i].pattern, name))
            return true;
    return false;
}

static char *without(const char *pattern, char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    char *rest = g_regex_replace_literal(regex, text, -1, 0, " ", 0, NULL);
    g_free(text);
    return rest;
}

// A declaration is a type, a name and an opening bracket.
static GHashTable *declared_in(enum language language, const char *header) {
    g_autofree char *root = toolkit_root(language);
    g_autofree char *path = g_build_filename(root, "include", header, NULL);
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL), "%s", path);
    text = without("/\\*(?s:.*?)\\*/|//.*|^\\s*#(.*\\\\\\n)*.*", g_steal_pointer(&text));
    g_autoptr(GRegex) declaration = g_regex_new(
        "(?:\\b(?:operator\\s+(?<cast>(?:\\w+\\s+)*\\w+)|(?!return\\b|else\\b)\\w+[\\s&]+(?<name>operator\\s*[-+*/<>=!]+|\\w+)))"
        "\\s*\\((?=\\s*(?:\\)|[\\w:]+[\\s&*]+[\\w&*]))",
        G_REGEX_RAW, 0, NULL);
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(declaration, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *cast = g_match_info_fetch_named(match, "cast");
        g_autofree char *name = g_match_info_fetch_named(match, "name");
        g_hash_table_add(names, *cast ? without(" int$", g_strconcat("operator ", cast, NULL))
                                      : without("\\s", g_strdup(name)));
    }
    return names;
}

static bool is_called(const GPtrArray *present, const char *format, const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("(^|\\W)%s($|[( ])", escaped);
    for (guint i = 0; i < present->len; i++) {
        const struct subject *s = present->pdata[i];
        if ((!format || s->check.format == format_find(format) || s->check.from == format_find(format)) &&
            g_regex_match_simple(pattern, s->name, 0, 0))
            return true;
    }
    return false;
}

static void expect_small_conversions(enum language language, const GPtrArray *present) {
    static const char *const headers[] = {"cuda_fp8.h", "cuda_fp6.h", "cuda_fp4.h",
                                          "hip/amd_detail/amd_hip_fp8.h"};
    for (int i = language == LANGUAGE_HIP ? 3 : 0; i < (language == LANGUAGE_HIP ? 4 : 3); i++) {
        g_autoptr(GHashTable) names = declared_in(language, headers[i]);
        GHashTableIter each;
        char *name = NULL;
        int conversions = 0;
        for (g_hash_table_iter_init(&each, names); g_hash_table_iter_next(&each, (void **)&name, NULL);) {
            conversions += !!strstr(name, "_cvt_");
            cr_expect(!strstr(name, "_cvt_") || is_called(present, NULL, name), "%s: no subject for %s",
                      headers[i], name);
        }
        cr_expect_geq(conversions, 10, "%s", headers[i]);
    }
}

static void expect_covered(enum language language, const char *const headers[2], guint least) {
    static const char *const narrow[] = {"f16", "bf16"};
    g_autoptr(Suite) suite = suite_open(language_names[language], NULL);
    g_autoptr(GPtrArray) present = compile_suite(suite);
    cr_expect(is_called(present, "bf16", "BlockRadixSort"), "CUB or hipCUB was not found");
    cr_expect(
        is_called(present, "bf16", language == LANGUAGE_HIP ? "mfma_f32_16x16x16bf16_1k" : "wgmma.m64n8k16"));
    expect_small_conversions(language, present);
    for (int i = 0; i < 2; i++) {
        g_autoptr(GHashTable) names = declared_in(language, headers[i]);
        cr_expect_geq(g_hash_table_size(names), least, "only %u names were read from %s",
                      g_hash_table_size(names), headers[i]);
        GHashTableIter each;
        char *name = NULL;
        for (g_hash_table_iter_init(&each, names); g_hash_table_iter_next(&each, (void **)&name, NULL);)
            cr_expect(is_excluded(name) || is_called(present, narrow[i], g_strchomp(name)),
                      "%s: no subject for %s", headers[i], name);
    }
}

Test(headers, cuda) {
    open_toolkit("sm_90");
    expect_covered(LANGUAGE_CUDA, (const char *const[]){"cuda_fp16.h", "cuda_bf16.h"}, 216);
}

Test(headers, hip) {
    open_toolkit("gfx942");
    expect_covered(LANGUAGE_HIP,
                   (const char *const[]){"hip/amd_detail/amd_hip_fp16.h", "hip/amd_detail/amd_hip_bf16.h"},
                   120);
}
