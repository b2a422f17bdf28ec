#include "devices/emulated/models.h"
#include <stdbool.h>

// In a body, $T is the operands' type. $BITS, $WIDE and $FLAG have as many lanes, of an integer of that
// width, of double and of i1. $SIGN is the sign bit in each lane.
#define BITS_OF(x) "  %" x ".bits = bitcast $T %" x " to $BITS\n"
#define RETURN_BITS "  %result = bitcast $BITS %bits to $T\n  ret $T %result\n"

// Seeing a constant, the code generator would make the same floating-point instruction of it again.
#define MASK                                                                                                 \
    "  %place = alloca $BITS\n  store $BITS $SIGN, ptr %place\n  %mask = load volatile $BITS, ptr %place\n"

// v_min and v_max rank -0 below +0. LLVM quiets their operands, so they ignore any NaN.
#define EXTREME(compare, on_zeros)                                                                           \
    BITS_OF("a")                                                                                             \
    BITS_OF("b")                                                                                             \
    "  %wins = fcmp " compare " $T %a, %b\n"                                                                 \
    "  %alone = fcmp uno $T %b, %b\n"                                                                        \
    "  %is.a = or $FLAG %wins, %alone\n"                                                                     \
    "  %chosen = select $FLAG %is.a, $BITS %a.bits, $BITS %b.bits\n"                                         \
    "  %equal = fcmp oeq $T %a, %b\n"                                                                        \
    "  %joined = " on_zeros " $BITS %a.bits, %b.bits\n"                                                      \
    "  %bits = select $FLAG %equal, $BITS %joined, $BITS %chosen\n"                                          \
    "  %number = bitcast $BITS %bits to $T\n"                                                                \
    "  %neither = fcmp uno $T %number, %number\n"                                                            \
    "  %quiet = fadd $T %a, %b\n"                                                                            \
    "  %result = select $FLAG %neither, $T %quiet, $T %number\n"                                             \
    "  ret $T %result\n"

static const struct model {
    const char *name, *elements, *parameters, *body;
} models[] = {
    // The host would go through binary32 and round twice. binary64 is wide enough for that to do no harm.
    {"fma", "half", "$T %a, $T %b, $T %c",
     "  %x = fpext $T %a to $WIDE\n  %y = fpext $T %b to $WIDE\n  %z = fpext $T %c to $WIDE\n"
     "  %product = fmul $WIDE %x, %y\n  %sum = fadd $WIDE %product, %z\n"
     "  %result = fptrunc $WIDE %sum to $T\n  ret $T %result\n"},
    {"minnum", "half float double", "$T %a, $T %b", EXTREME("olt", "or")},
    {"maxnum", "half float double", "$T %a, $T %b", EXTREME("ogt", "and")},
    // The host would widen these, which quiets a signalling NaN.
    {"fneg", "half bfloat", "$T %a", MASK BITS_OF("a") "  %bits = xor $BITS %a.bits, %mask\n" RETURN_BITS},
    {"fabs", "half bfloat", "$T %a",
     MASK BITS_OF(
         "a") "  %sign = and $BITS %a.bits, %mask\n  %bits = xor $BITS %a.bits, %sign\n" RETURN_BITS},
    {"copysign", "half bfloat", "$T %a, $T %b",
     MASK BITS_OF("a")
         BITS_OF("b") "  %differ = xor $BITS %a.bits, %b.bits\n  %sign = and $BITS %differ, %mask\n"
                      "  %bits = xor $BITS %a.bits, %sign\n" RETURN_BITS},
};

static const struct element {
    const char *name, *mangled, *integer;
} elements[] = {
    {"half", "f16", "i16"}, {"bfloat", "bf16", "i16"}, {"float", "f32", "i32"}, {"double", "f64", "i64"}};

// An instruction's operand type, and what it does.
struct use {
    char *operation;
    int lanes; // 0 for a scalar
    const struct element *element;
};

static char *type_of(const struct use *u, const char *element) {
    return u->lanes ? g_strdup_printf("<%d x %s>", u->lanes, element) : g_strdup(element);
}

static char *mangled(const struct use *u, const char *element) {
    return u->lanes ? g_strdup_printf("v%d%s", u->lanes, element) : g_strdup(element);
}

static char *sign_of(const struct use *u) {
    GString *text = g_string_new(u->lanes ? "<" : "-32768");
    for (int lane = 1; lane <= u->lanes; lane++)
        g_string_append(text, lane < u->lanes ? "i16 -32768, " : "i16 -32768>");
    return g_string_free(text, false);
}

static void fill_in(GString *text, const char *variable, char *value) {
    g_string_replace(text, variable, value, 0);
    g_free(value);
}

// Returns its name, which belongs to `needed`, or NULL if the host's own instruction will do.
static const char *need_model(const struct use *u, GHashTable *needed) {
    for (const struct model *m = models; m < models + G_N_ELEMENTS(models); m++) {
        g_auto(GStrv) served = g_strsplit(m->elements, " ", -1);
        if (strcmp(m->name, u->operation) != 0 || !g_strv_contains((const char **)served, u->element->name))
            continue;
        g_autofree char *suffix = mangled(u, u->element->mangled);
        char *name = g_strdup_printf("@model.%s.%s", m->name, suffix);
        GString *text = g_string_new(NULL);
        g_string_printf(text, "define internal $T %s(%s) {\n%s}\n", name, m->parameters, m->body);
        fill_in(text, "$T", type_of(u, u->element->name));
        fill_in(text, "$BITS", type_of(u, u->element->integer));
        fill_in(text, "$WIDE", type_of(u, "double"));
        fill_in(text, "$FLAG", type_of(u, "i1"));
        fill_in(text, "$SIGN", sign_of(u));
        g_hash_table_replace(needed, name, g_string_free(text, false));
        return name;
    }
    return NULL;
}

// v_cvt_i32_f32 and its kin clamp, and give 0 for NaN, which is just what LLVM's saturating conversions do.
static void append_conversion(GString *out, const struct use *u, const char *operand, const char *integer,
                              GHashTable *needed) {
    g_autofree char *from = type_of(u, u->element->name);
    g_autofree char *to = type_of(u, integer);
    g_autofree char *from_suffix = mangled(u, u->element->mangled);
    g_autofree char *to_suffix = mangled(u, integer);
    char *name = g_strdup_printf("@llvm.%s.sat.%s.%s", u->operation, to_suffix, from_suffix);
    g_string_append_printf(out, "= call %s %s(%s %s)", to, name, from, operand);
    g_hash_table_replace(needed, name, g_strdup_printf("declare %s %s(%s)\n", to, name, from));
}

#define TYPE "(?:<(?<lanes>\\d+) x )?(?<element>half|bfloat|float|double)>?"

static const char pattern[] =
    "(?J)= (?:(?<operation>fpto[su]i) " TYPE " (?<operands>.*) to (?:<\\d+ x )?(?<integer>i\\d+)>?"
    "|(?<operation>fneg) " TYPE " (?<operands>.*)"
    "|(?:tail )?call [^@\\n]*?(?<= )" TYPE " @llvm\\.(?<operation>\\w+)\\.\\w+\\((?<operands>.*)\\))$";

static gboolean replace(const GMatchInfo *match, GString *out, void *needed) {
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *operation = g_match_info_fetch_named(match, "operation");
    g_autofree char *lanes = g_match_info_fetch_named(match, "lanes");
    g_autofree char *element = g_match_info_fetch_named(match, "element");
    g_autofree char *operands = g_match_info_fetch_named(match, "operands");
    g_autofree char *integer = g_match_info_fetch_named(match, "integer");
    struct use u = {operation, lanes ? (int)g_ascii_strtoll(lanes, NULL, 10) : 0, elements};
    while (strcmp(u.element->name, element) != 0)
        u.element++;
    g_autofree char *type = type_of(&u, element);
    const char *model = need_model(&u, needed);
    if (integer && *integer)
        append_conversion(out, &u, operands, integer, needed);
    else if (model && g_str_has_prefix(whole, "= fneg"))
        g_string_append_printf(out, "= call %1$s %2$s(%1$s %3$s)", type, model, operands);
    else if (model)
        g_string_append_printf(out, "= call %s %s(%s)", type, model, operands);
    else
        g_string_append(out, whole);
    return FALSE;
}

char *apply_models(const char *ir, GHashTable *needed) {
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    return g_regex_replace_eval(regex, ir, -1, 0, 0, replace, needed, NULL);
}
