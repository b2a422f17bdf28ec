#include "checks/format_definition.h"
#include "formats/real.h"
#include "operations/formula/builtin.h"
#include "operations/operation.h"
#include "support/fields.h"

// Errors are measured in binary32 or wider, so that must hold every value.
enum { WIDEST = 16, MOST_EXPONENT_BITS = 8, F32_HIGHEST = 127, F32_LOWEST = -149, LONGEST_NAME = 32 };

enum { ABSENT = INT32_MIN };

struct definition {
    int32_t exponent_bits, fraction_bits, integer_bits, bias; // each may be ABSENT
    int32_t is_signed, infinity, zero;                        // and so may these flags
    uint32_t nan;                                             // an enum specials, or ABSENT
};

static const char *const nan_names[] = {[SPECIALS_IEEE] = "ieee",
                                        [SPECIALS_TOP_NAN] = "all_ones",
                                        [SPECIALS_SIGN_NAN] = "minus_zero",
                                        [SPECIALS_NONE] = "none",
                                        NULL};

static bool read_whole(const struct field *field, const char *text, void *member, GError **error) {
    gint64 value = 0;
    bool parsed = g_ascii_string_to_signed(text, 10, -1000000, 1000000, &value, NULL);
    *(int32_t *)member = (int32_t)value;
    return parsed || fail(error, FAULT_INPUT, "%s takes a small whole number, not '%s'", field->name, text);
}

static char *print_whole(const struct field *field, const void *member) {
    (void)field;
    return g_strdup_printf("%d", *(const int32_t *)member);
}

static bool read_choice_of_two(const struct field *field, const char *text, void *member, GError **error) {
    bool flag = false, parsed = flag_field.parse(field, text, &flag, error);
    *(int32_t *)member = flag;
    return parsed;
}

static const struct field_type whole = {read_whole, print_whole}, flag = {read_choice_of_two, print_whole};

static const struct field fields[] = {
    {"exponent_bits", offsetof(struct definition, exponent_bits), &whole},
    {"fraction_bits", offsetof(struct definition, fraction_bits), &whole},
    {"integer_bits", offsetof(struct definition, integer_bits), &whole},
    {"bias", offsetof(struct definition, bias), &whole},
    {"signed", offsetof(struct definition, is_signed), &flag},
    {"nan", offsetof(struct definition, nan), &choice_field, .choices = nan_names},
    {"infinity", offsetof(struct definition, infinity), &flag},
    {"zero", offsetof(struct definition, zero), &flag},
    {0},
};

static bool integer_encoding(struct definition d, struct encoding *e, GError **error) {
    if (d.exponent_bits != ABSENT || d.fraction_bits != ABSENT || d.bias != ABSENT || d.infinity != ABSENT ||
        d.zero != ABSENT || d.nan != (uint32_t)ABSENT)
        return fail(error, FAULT_INPUT, "an integer format takes only integer_bits and signed");
    if (d.integer_bits < 1 || d.integer_bits > WIDEST)
        return fail(error, FAULT_INPUT, "it is too %s: integer_bits is from 1 to %d, not %d",
                    d.integer_bits < 1 ? "narrow" : "wide", WIDEST, d.integer_bits);
    *e = (struct encoding){d.is_signed ? KIND_SIGNED : KIND_UNSIGNED, (uint32_t)d.integer_bits};
    return true;
}

static bool check_widths(struct definition d, GError **error) {
    int32_t width = d.is_signed + d.exponent_bits + d.fraction_bits;
    if (d.exponent_bits < 1)
        return fail(error, FAULT_INPUT,
                    "exponent_bits is at least 1; an integer format has integer_bits instead");
    if (d.fraction_bits < 0)
        return fail(error, FAULT_INPUT, "fraction_bits cannot be negative");
    if (width > WIDEST)
        return fail(error, FAULT_INPUT,
                    "it is too wide: it has %d bits in all, and a defined format has at most %d", width,
                    WIDEST);
    return d.exponent_bits <= MOST_EXPONENT_BITS ||
           fail(error, FAULT_INPUT,
                "its exponent is too wide: exponent_bits is at most %d, as in f32, and not %d",
                MOST_EXPONENT_BITS, d.exponent_bits);
}

static const char *problem_of_specials(struct definition d) {
    if (!d.zero && (d.is_signed || d.fraction_bits || d.nan != SPECIALS_TOP_NAN || d.infinity))
        return "a format with no zero is a scale like e8m0: give it signed false, fraction_bits 0, nan all_ones "
               "and no infinity";
    if (d.nan == SPECIALS_IEEE && !d.infinity)
        return "nan ieee, the default, comes with infinities; with none, set nan to all_ones, minus_zero or none";
    if (d.nan == SPECIALS_IEEE && !d.fraction_bits)
        return "nan ieee, the default, needs a fraction bit to tell NaN from infinity; set nan to all_ones, "
               "minus_zero or none";
    return d.nan == SPECIALS_SIGN_NAN && !d.is_signed ? "nan minus_zero needs a sign bit" : NULL;
}

static bool set_bias(struct encoding *e, int32_t bias, GError **error) {
    int32_t usual = exponent_bias(*e),
            least = real_decode(*e, largest_code(*e)).exponent + usual - F32_HIGHEST,
            most = least_exponent(*e) - kept_fraction(*e) + usual - F32_LOWEST;
    bias = bias == ABSENT ? usual : bias;
    if (bias < least || bias > most)
        return fail(
            error, FAULT_INPUT,
            "with bias %d its %s number is beyond f32's range; for these widths, the bias is from %d to %d",
            bias, bias < least ? "largest" : "least", least, most);
    e->bias_offset = (int16_t)(bias - usual);
    return true;
}

static bool float_encoding(struct definition d, struct encoding *e, GError **error) {
    if (d.exponent_bits == ABSENT || d.fraction_bits == ABSENT)
        return fail(error, FAULT_INPUT, "it needs exponent_bits and fraction_bits, or else integer_bits");
    d.nan = d.nan == (uint32_t)ABSENT ? SPECIALS_IEEE : d.nan;
    d.infinity = d.infinity == ABSENT ? d.nan == SPECIALS_IEEE : d.infinity;
    if (!check_widths(d, error))
        return false;
    if (problem_of_specials(d))
        return fail(error, FAULT_INPUT, "%s", problem_of_specials(d));
    *e = (struct encoding){KIND_FLOAT,
                           (uint32_t)(d.is_signed + d.exponent_bits + d.fraction_bits),
                           (uint32_t)d.fraction_bits,
                           (uint16_t)(d.zero ? d.nan : SPECIALS_SCALE),
                           .no_sign = d.zero && !d.is_signed,
                           .top_infinity = d.infinity && d.nan != SPECIALS_IEEE};
    if ((int64_t)largest_code(*e) < (int64_t)min_normal_code(*e) || e->width < 2)
        return fail(error, FAULT_INPUT,
                    "it has too few codes for its special values and a normal number; give it more bits");
    return set_bias(e, d.bias, error);
}

// A name must read as one word in a formula, a list of formats and a key of 'types'.
static bool check_name(const char *name, GError **error) {
    const struct format *known = format_find(name);
    if (!g_regex_match_simple("^[a-z][a-z0-9_]*\\z", name, G_REGEX_RAW, 0) || strlen(name) > LONGEST_NAME)
        return fail(error, FAULT_INPUT,
                    "a name is a letter and then letters, digits and underscores, at most %d in all",
                    LONGEST_NAME);
    if (known && !format_is_defined(known))
        return fail(error, FAULT_INPUT, "that is a name of the built-in format %s; choose another",
                    known->name);
    if (operation_find(name) || builtin_find(name) ||
        g_strv_contains(
            (const char *const[]){"a", "b", "c", "result", "pi", "inf", "nan", "largest", "usual", NULL},
            name))
        return fail(error, FAULT_INPUT, "formulas or terms give that name another meaning; choose another");
    return !g_str_has_suffix(name, "x2") ||
           fail(error, FAULT_INPUT, "a name that ends in x2 stands for two lanes; choose another");
}

static const struct format *define(const char *name, const char *definition, GError **error) {
    struct definition d = {ABSENT, ABSENT, ABSENT, ABSENT, true, ABSENT, ABSENT, (uint32_t)ABSENT};
    struct encoding e = {0};
    if (!check_name(name, error) || !fields_parse(fields, definition, &d, error) ||
        !(d.integer_bits == ABSENT ? float_encoding : integer_encoding)(d, &e, error))
        return NULL;
    const struct format *format = format_bind(name, e);
    if (format && !memcmp(&format->encoding, &e, sizeof e))
        return format;
    g_autofree char *earlier = format ? format_definition(format) : NULL;
    if (format)
        fail(error, FAULT_INPUT, "it is defined already, as '%s'", earlier);
    else
        fail(error, FAULT_INPUT, "at most %d formats may be defined", MOST_DEFINED);
    return NULL;
}

const struct format *format_define(const char *name, const char *definition, GError **error) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(GRegex) equals = g_regex_new("\\s*[=:]\\s*", G_REGEX_RAW, 0, NULL);
    g_autofree char *settings = g_regex_replace_literal(equals, definition, -1, 0, "=", 0, NULL);
    const struct format *format = define(lower, settings, error);
    if (!format)
        g_prefix_error(error, "format '%s': ", name);
    return format;
}

const struct format *format_define_spelled(const char *spelling, GError **error) {
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\s*([^()]*?)\\s*\\(([^()]*)\\)\\s*\\z", spelling, G_REGEX_RAW, 0);
    if (g_strv_length(parts) >= 3)
        return format_define(parts[1], parts[2], error);
    fail(error, FAULT_INPUT, "a format is defined as in e3m3(exponent_bits=3 fraction_bits=3), not as '%s'",
         spelling);
    return NULL;
}

bool formats_define(const char *spellings, GError **error) {
    g_auto(GStrv) each = g_regex_split_simple("(?<=\\))[\\s,]*", spellings, G_REGEX_RAW, 0);
    for (char **spelling = each; *spelling; spelling++)
        if (**spelling && !format_define_spelled(*spelling, error))
            return false;
    return true;
}

static const char *flag_text(bool value) {
    return value ? "true" : "false";
}

char *format_definition(const struct format *format) {
    struct encoding e = format->encoding;
    bool scale = e.specials == SPECIALS_SCALE;
    if (e.kind != KIND_FLOAT)
        return g_strdup_printf("integer_bits=%u signed=%s", e.width, flag_text(e.kind == KIND_SIGNED));
    return g_strdup_printf("exponent_bits=%u fraction_bits=%u bias=%d signed=%s nan=%s infinity=%s zero=%s",
                           exponent_bits(e), e.fraction_bits, exponent_bias(e), flag_text(has_sign_bit(e)),
                           nan_names[scale ? SPECIALS_TOP_NAN : e.specials], flag_text(has_infinity(e)),
                           flag_text(!scale));
}
