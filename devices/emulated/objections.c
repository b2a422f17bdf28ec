#include "devices/emulated/objections.h"
#include <stdbool.h>

#define LANES "(?:<\\d+ x )?"
#define INSTRUCTION "^  (?:%\\S+ = )?"
#define VALUE "%[-\\w.$]+"

// The definition of each of these fixes its result, but for the bits of a NaN. models.c helps with some.
#define EXACT_OPCODES                                                                                          \
    "add|sub|mul|[su]div|[su]rem|shl|[la]shr|and|or|xor|[if]cmp|select|phi|freeze|br|switch|ret|unreachable|"  \
    "alloca|load|store|getelementptr|(?:extract|insert)(?:element|value)|shufflevector|trunc|[sz]ext|bitcast|" \
    "addrspacecast|ptrtoint|inttoptr|(?:(?:no|must)?tail )?call|fneg|fadd|fsub|fmul|fdiv|fpext|fptrunc|"       \
    "[su]itofp|fpto[su]i"
#define EXACT_INTRINSICS                                                                                       \
    "abs|[su](?:min|max|cmp)|[su](?:add|sub|mul)\\.(?:sat|with\\.overflow)|ct(?:lz|tz|pop)|fsh[lr]|bswap|"     \
    "bitreverse|vector\\.reduce\\.(?:add|and|or|xor|[su]min|[su]max)|assume|expect|trap|lifetime|"             \
    "mem(?:cpy|move|set)|experimental\\.noalias|fabs|copysign|floor|ceil|trunc|rint|nearbyint|round(?:even)?|" \
    "sqrt|fma|ldexp\\.f(?:32|64)|is\\.fpclass|(?:min|max)(?:num|imum)|fpto[su]i\\.sat"

#define APPROXIMATION "it rests on a hardware approximation (%s)"
#define GENERATOR "its result depends on AMD's code generator, which does not run here (%s)"
#define UNKNOWN "the emulation does not model %s"

// What a pattern's groups capture is put in the reason.
static const struct {
    const char *pattern, *reason;
} rules[] = {
    {"(amdgpu_kernel|addrspace\\(3\\))|@(llvm\\.amdgcn\\.(?:work|implicitarg|dispatch|mbcnt|ballot|ds\\.|s\\.barrier)[\\w.]*)",
     "it needs a GPU's threads or their shared memory (%s)"},
    {"@(llvm\\.(?:amdgcn\\.(?:rcp|rsq|sqrt)|(?:amdgcn\\.)?(?:exp|log|sin|cos|tanh))[\\w.]*)", APPROXIMATION},
    // Wider ones are refined until they are correctly rounded, unless !fpmath allows an error.
    {"@(llvm\\.sqrt\\.(?:v\\d+)?f16)|= (fdiv)(?: contract)? " LANES "(half)", APPROXIMATION},
    {"= (?:tail )?(\\w+) .*(!fpmath)", APPROXIMATION},
    {INSTRUCTION "(?:tail )?(\\w+)(?: contract)? (fast|reassoc|nnan|ninf|nsz|arcp|afn) ", GENERATOR},
    // Out of range, only a conversion that is one instruction has a known result.
    {"= (fpto[su]i) " LANES "(?|(half) .* (to) " LANES
     "(i(?!16\\b|32\\b)\\d+)|(bfloat|float|double) .* (to) " LANES "(i(?!32\\b)\\d+))",
     GENERATOR},
    // It takes these through binary32, and so may round twice.
    {"= ([su]itofp)(?: nneg)? " LANES "(i(?!1\\b|8\\b|16\\b)\\d+) .* (to) " LANES
     "(bfloat)|@(llvm\\.fma\\.(?:v\\d+)?bf16)",
     GENERATOR},
    // It may fuse the first. It does not quiet the operands of the others, and targets differ on signalling
    // NaNs.
    {"@(llvm\\.(?:fmuladd|(?:min|max)num\\.(?:v\\d+)?bf16))", GENERATOR},
    {"@(llvm\\.(?!(?:" EXACT_INTRINSICS ")[.(])[\\w.]+)", UNKNOWN},
    {INSTRUCTION "(?!(?:" EXACT_OPCODES ")\\b)([a-z_]+)", UNKNOWN},
    // An empty statement is only a barrier to the optimiser.
    {" (asm) (?!sideeffect \"\", \"(?:r,)*~\\{memory\\}\")", UNKNOWN},
    // On the GPU these pointers have 32 bits.
    {"(?|(load|store|ptrtoint)(?: volatile)? " LANES
     "(ptr addrspace\\(5\\))|(inttoptr) .* (to ptr addrspace\\(5\\)))",
     UNKNOWN},
};

// The code generator may treat these as one, where the second takes the result of the first.
static const struct {
    const char *first, *second, *what;
} fusions[] = {
    {"fmul contract", "f(?:add|sub) contract",
     "a product may be fused with a sum; call fma, or add --cflags=-ffp-contract=off"},
    {"(?:tail )?call contract [^@\\n]*@llvm\\.sqrt", "fdiv contract",
     "a square root may be fused with a division"},
    {"fptrunc contract", "fptrunc contract", "two roundings may become one"},
    {"fpext(?: contract)? " LANES "bfloat", "(?:tail )?call [^@\\n]*@llvm\\.(?:min|max)num",
     "a signalling bf16 NaN may reach min or max as it is"},
};

enum { RULES = G_N_ELEMENTS(rules), FUSIONS = G_N_ELEMENTS(fusions) };

struct objector {
    GRegex *rules[RULES], *firsts[FUSIONS], *seconds[FUSIONS], *passes_on;
};

static GRegex *regex_of(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

// Captures the result and the operands.
static GRegex *regex_of_instruction(const char *opening) {
    g_autofree char *pattern = g_strconcat("^  (" VALUE ") = ", opening, "(.*)", NULL);
    return regex_of(pattern);
}

struct objector *objector_new(void) {
    struct objector *o = g_new(struct objector, 1);
    for (int i = 0; i < RULES; i++)
        o->rules[i] = regex_of(rules[i].pattern);
    for (int i = 0; i < FUSIONS; i++) {
        o->firsts[i] = regex_of_instruction(fusions[i].first);
        o->seconds[i] = regex_of_instruction(fusions[i].second);
    }
    o->passes_on =
        regex_of_instruction("(?:fneg|fpext|select|freeze|extractelement|insertelement|shufflevector) ");
    return o;
}

void objector_free(struct objector *o) {
    for (int i = 0; i < RULES; i++)
        g_regex_unref(o->rules[i]);
    for (int i = 0; i < FUSIONS; i++) {
        g_regex_unref(o->firsts[i]);
        g_regex_unref(o->seconds[i]);
    }
    g_regex_unref(o->passes_on);
    g_free(o);
}

static bool uses_any(const GMatchInfo *instruction, GHashTable *values) {
    g_autofree char *operands = g_match_info_fetch(instruction, 2);
    g_auto(GStrv) words = g_strsplit_set(operands, " ,()", -1);
    for (char **word = words; *word; word++)
        if (g_hash_table_contains(values, *word))
            return true;
    return false;
}

// Adds the result of each such instruction that has an operand in `among`, or of all if that is NULL.
static void add_results(GHashTable *results, const GRegex *instruction, const char *text, GHashTable *among) {
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(instruction, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        if (!among || uses_any(match, among))
            g_hash_table_add(results, g_match_info_fetch(match, 1));
}

static bool may_fuse(const struct objector *o, int fusion, const char *text) {
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) fused = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_results(firsts, o->firsts[fusion], text, NULL);
    add_results(firsts, o->passes_on, text, firsts);
    add_results(fused, o->seconds[fusion], text, firsts);
    return g_hash_table_size(fused);
}

static char *reason_of(const char *pattern, const char *what) {
    GString *reason = g_string_new(pattern);
    g_string_replace(reason, "%s", what, 1);
    return g_string_free(reason, false);
}

static char *captures_of(const GMatchInfo *match) {
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    GString *text = g_string_new(NULL);
    for (char **group = groups + 1; *group; group++)
        g_string_append_printf(text, "%s%s", text->len && **group ? " " : "", *group);
    return g_string_free(text, false);
}

struct objection objection_to(const struct objector *o, const char *definition) {
    for (int i = 0; i < RULES; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_autoptr(GError) error = NULL;
        g_autofree char *what =
            g_regex_match_full(o->rules[i], definition, -1, 0, 0, &match, &error) ? captures_of(match) : NULL;
        if (what || error)
            return (struct objection){i, what ? reason_of(rules[i].reason, what)
                                              : reason_of(UNKNOWN, "code so long")};
    }
    for (int i = 0; i < FUSIONS; i++)
        if (may_fuse(o, i, definition))
            return (struct objection){RULES + i, reason_of(GENERATOR, fusions[i].what)};
    return (struct objection){0};
}

struct objection objection_to_missing(const char *name) {
    return (struct objection){RULES + FUSIONS,
                              g_strdup_printf("it uses %s, which the device code does not define", name)};
}
