#include "enumerators/intervals.h"
#include "formats/real.h"
#include "operations/operation.h"

enum { END_PRECISION = 128, LONGEST_DOMAIN = 1024 };

// The ends are rounded inward, which moves them past no value of any format.
struct interval_of_values {
    mpfr_t low, high;
    bool finite;
};

static bool parse_end(const char *text, mpfr_ptr end, mpfr_rnd_t inward, GError **error) {
    bool negative = *text == '-';
    const char *size = text + (negative || *text == '+');
    mpfr_rnd_t mode = negative == (inward == MPFR_RNDU) ? MPFR_RNDD : MPFR_RNDU;
    gint64 power = 0;
    char *rest = NULL;
    if (!strcmp(size, "pi"))
        mpfr_const_pi(end, mode);
    else if (g_str_has_prefix(size, "2^") &&
             g_ascii_string_to_signed(size + 2, 10, -100000, 100000, &power, NULL))
        mpfr_set_si_2exp(end, 1, power, mode);
    else
        mpfr_strtofr(end, size, &rest, 0, mode);
    if (rest && (rest == size || *rest || mpfr_nan_p(end) || mpfr_signbit(end)))
        return fail(error, FAULT_INPUT,
                    "an end of a domain is a number such as -8, 0.5, 2^-14, pi or inf, and not '%s'", text);
    if (g_regex_match_simple("^0x[0-9a-f]+$", size, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return fail(error, FAULT_INPUT,
                    "the end %s of a domain could be bits or a number; write the value, as in 1.5 or 0x1.8p0",
                    text);
    mpfr_setsign(end, end, negative, MPFR_RNDN);
    return true;
}

// "[LOW,HIGH]" or "finite".
static bool parse_interval(const char *text, struct interval_of_values *values, GError **error) {
    values->finite = !strcmp(text, "finite");
    g_auto(GStrv) ends = g_strsplit_set(values->finite ? "[-inf,inf]" : text, "[,]", -1);
    return parse_end(ends[1], values->low, MPFR_RNDU, error) &&
           parse_end(ends[2], values->high, MPFR_RNDD, error);
}

static bool check_interval(const char *text, GError **error) {
    struct interval_of_values values;
    mpfr_inits2(END_PRECISION, values.low, values.high, NULL);
    bool parsed = parse_interval(text, &values, error);
    // Equal ends have been rounded past each other by one step at most.
    mpfr_nextabove(values.high);
    bool rising = parsed && mpfr_lessequal_p(values.low, values.high);
    mpfr_clears(values.low, values.high, NULL);
    return rising ||
           (parsed && fail(error, FAULT_INPUT, "the domain %s is empty; put its lower end first", text));
}

// Each operand's interval without blanks, or NULL. The caller frees them.
static bool split_domain(const char *text, char *intervals[MOST_VALUES], GError **error) {
    g_autoptr(GRegex) item = g_regex_new(
        "\\G\\s*([abc])\\s*[=:]\\s*(?:finite\\b|\\[\\s*([^][,\\s]+)\\s*,\\s*([^][,\\s]+)\\s*\\])\\s*,?\\s*",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    for (g_regex_match(item, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        char **interval = &intervals[*parts[1] - 'a'];
        if (*interval)
            return fail(error, FAULT_INPUT,
                        "the domain gives %s two intervals; check each in a run or a subject of its own",
                        parts[1]);
        *interval = parts[2] ? g_strdup_printf("[%s,%s]", parts[2], parts[3]) : g_strdup("finite");
        g_match_info_fetch_pos(match, 0, NULL, &end);
    }
    return (end && !text[end]) ||
           fail(
               error, FAULT_INPUT,
               "a domain gives a, b or c an interval with both ends included, as in 'a=[-8,8]' or 'b=finite', and not '%s'",
               text + end);
}

static bool read_domain(const struct field *field, const char *text, void *member, GError **error) {
    *(const char **)member = NULL;
    if (!strcmp(text, "usual"))
        return true;
    if (strlen(text) > LONGEST_DOMAIN)
        return fail(error, FAULT_INPUT, "a %s has at most %d characters", field->name, LONGEST_DOMAIN);
    char *intervals[MOST_VALUES] = {0};
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_autoptr(GString) tidy = g_string_new(NULL);
    bool read = split_domain(lower, intervals, error);
    for (int i = 0; i < MOST_VALUES; i++) {
        g_autofree char *interval = intervals[i];
        read = read && (!interval || check_interval(interval, error));
        if (interval)
            g_string_append_printf(tidy, "%s%c=%s", tidy->len ? " " : "", 'a' + i, interval);
    }
    *(const char **)member = read ? g_intern_string(tidy->str) : NULL;
    return read;
}

static char *print_domain(const struct field *field, const void *member) {
    (void)field;
    const char *text = *(const char *const *)member;
    return g_strdup(text ? text : "usual");
}

const struct field_type domain_field = {read_domain, print_domain};

char *interval_text(const char *domain, uint32_t operand) {
    const char *item = domain ? strstr(domain, (char[]){(char)('a' + operand), '=', '\0'}) : NULL;
    return item ? g_strndup(item + 2, strcspn(item + 2, " ")) : NULL;
}

// -1 below the interval, 1 above it, and otherwise 0. A NaN lies past the infinity of its sign.
static int side_of(const struct interval_of_values *values, struct real x) {
    if (x.class == REAL_NAN || (x.class == REAL_INFINITE && values->finite))
        return x.negative ? -1 : 1;
    MPFR_DECL_INIT(value, 64);
    mpfr_set_uj_2exp(value, x.significand, x.exponent - 63, MPFR_RNDN);
    if (x.class == REAL_INFINITE)
        mpfr_set_inf(value, 1);
    mpfr_setsign(value, value, x.negative, MPFR_RNDN);
    return mpfr_less_p(value, values->low) ? -1 : mpfr_greater_p(value, values->high);
}

// Values rise or fall steadily through half of a format's codes. This counts those that come before `side`.
static uint64_t codes_before(const struct interval_of_values *values, struct encoding e,
                             struct code_span half, int side) {
    int direction = e.kind == KIND_FLOAT && half.first << e.padding & sign_bit(e) ? -1 : 1;
    uint64_t low = 0;
    for (uint64_t high = half.count; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (direction * side_of(values, real_decode(e, (half.first + middle) << e.padding)) < side)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct code_span stretch_within(const struct interval_of_values *values, struct encoding e,
                                       struct code_span half) {
    // A NaN may take the place of -0.
    if (is_nan(e, half.first << e.padding))
        half = (struct code_span){half.first + 1, half.count - 1};
    uint64_t start = codes_before(values, e, half, 0);
    return (struct code_span){half.first + start, codes_before(values, e, half, 1) - start};
}

struct codes codes_within(const char *interval, struct encoding e) {
    struct interval_of_values values;
    struct codes all = every_code(e);
    mpfr_inits2(END_PRECISION, values.low, values.high, NULL);
    parse_interval(interval, &values, NULL);
    struct codes codes = {stretch_within(&values, e, all.clear), stretch_within(&values, e, all.set)};
    mpfr_clears(values.low, values.high, NULL);
    return codes;
}
