#include "operations/formula/literal.h"
#include "operations/formula/formula.h"
#include "operations/formula/rational.h"

static bool is_digit(char c, bool hex) {
    return hex ? g_ascii_isxdigit(c) : g_ascii_isdigit(c);
}

// One that is too large for any number comes back as just that.
static long read_exponent(const char **at, char letter) {
    const char *c = *at;
    if (g_ascii_tolower(*c) != letter || !g_ascii_isdigit(c[1 + (c[1] == '+' || c[1] == '-')]))
        return 0;
    char *end = NULL;
    gint64 exponent = g_ascii_strtoll(c + 1, &end, 10), most = 4 * FORMULA_MOST_NUMBER_BITS;
    *at = end;
    return CLAMP(exponent, -most, most);
}

bool literal_read(const char **text, mpq_ptr number, GError **error) {
    bool hex = !g_ascii_strncasecmp(*text, "0x", 2), after_point = false;
    const char *at = *text + (hex ? 2 : 0);
    g_autoptr(GString) digits = g_string_new(NULL);
    long places = 0;
    for (; is_digit(*at, hex) || (*at == '.' && !after_point); at++)
        if (*at == '.') {
            after_point = true;
        } else {
            g_string_append_c(digits, *at);
            places += after_point;
        }
    long exponent = read_exponent(&at, hex ? 'p' : 'e') - places * (hex ? 4 : 1);
    if (digits->len && g_ascii_tolower(*at) == 'f' && !g_ascii_isalnum(at[1]))
        return fail(error, FAULT_INPUT, "numbers are exact and take no suffix; to round one, write f32(%.*s)",
                    (int)MIN(at - *text, 40), *text);
    if (!digits->len || g_ascii_isalnum(*at) || *at == '_' || *at == '.')
        return fail(error, FAULT_INPUT, "this is not a number such as 2, 0.5, 1e-8 or 0x1p-8%s",
                    g_ascii_isalpha(*at) ? "; a product needs '*'" : "");
    mpz_set_str(mpq_numref(number), digits->str, hex ? 16 : 10);
    mpz_ui_pow_ui(mpq_denref(number), hex ? 2 : 10, (unsigned long)labs(exponent));
    if (exponent > 0) {
        mpz_mul(mpq_numref(number), mpq_numref(number), mpq_denref(number));
        mpz_set_ui(mpq_denref(number), 1);
    }
    mpq_canonicalize(number);
    if (rational_bits(number) > FORMULA_MOST_NUMBER_BITS)
        return fail(error, FAULT_INPUT, "this number needs more than %d bits", FORMULA_MOST_NUMBER_BITS);
    *text = at;
    return true;
}
