#include "record/waiver_match.h"
#include "support/patterns.h"

static bool is_same(const char *text, const char *name) {
    return !strcmp(text, name);
}

static bool is_same_but_for_case(const char *text, const char *name) {
    return !g_ascii_strcasecmp(text, name);
}

static bool is_match(const char *pattern, const char *name) {
    return matches_any((char *[]){(char *)pattern, NULL}, name);
}

// Subjects are named after code, so a star or a question mark may be C's: after a space, the word operator,
// an operand or a bracket, or as in "*out = ..". C has no use for a doubled star there, nor for a backslash.
static bool may_be_code(const char *text) {
    return g_regex_match_simple("(\\s|\\boperator|\\b[abc]|[])])[*?](?!\\*)|^\\*\\w+\\s*[-+]?=", text,
                                G_REGEX_RAW, 0);
}

bool add_named_subjects(GHashTable *set, const char *text, const GPtrArray *names, GError **error) {
    static bool (*const readings[])(const char *, const char *) = {is_same, is_same_but_for_case, is_match};
    bool found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(readings) && !found; i++)
        for (guint k = 0; k < names->len; k++) {
            const char *name = names->pdata[k];
            if (!readings[i](text, name))
                continue;
            if (readings[i] == is_match && may_be_code(text))
                return fail(
                    error, FAULT_INPUT,
                    "no subject is named '%s', and as a pattern it would cover '%s'; write ** for any text, "
                    "or \\* and \\? for those characters themselves",
                    text, name);
            g_hash_table_add(set, g_strdup(name));
            found = true;
        }
    return true;
}

// A pattern matches whole words of a text, so that A10 is in "NVIDIA A10" and not in "NVIDIA A100".
static bool is_mentioned(const char *pattern, const char *text) {
    g_autofree char *inside = g_strconcat("*[!a-z0-9.]", pattern, "[!a-z0-9]*", NULL);
    g_autofree char *padded = g_strconcat(" ", text, " ", NULL);
    return is_match(pattern, text) || is_match(inside, padded);
}

bool names_device(char **patterns, const struct device_info *d) {
    for (char **pattern = patterns; pattern && *pattern; pattern++)
        if (is_mentioned(*pattern, d->id) || is_mentioned(*pattern, d->name) ||
            is_mentioned(*pattern, d->target))
            return true;
    return !patterns;
}

// The first number that is a word's start, outside brackets. In "cc (Debian 12.2.0-14) 12.2.0" the bracket is
// the packager's, and what a driver is "for" is not its own version.
static char *version_in(const char *text) {
    g_autoptr(GRegex) number =
        g_regex_new("(?:(\\((?:[^()]|(?1))*\\))|\\bfor .*)(*SKIP)(*FAIL)|(?<![^ ])v?\\K\\d+(?:\\.\\d+)*",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(number, text, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

// The last word is a version's leading parts, so that 6.4 is 6.4.43484 and not 6.40. Words before it say
// whose.
static bool is_version_of(const char *pattern, const char *text) {
    const char *space = strrchr(pattern, ' '), *wanted = space ? space + 1 : pattern;
    g_autofree char *owner = space ? g_strndup(pattern, (gsize)(space - pattern)) : NULL;
    g_autofree char *longer = g_strconcat(wanted, ".*", NULL);
    g_autofree char *version = version_in(text);
    return version && (is_same(pattern, text) || ((is_match(wanted, version) || is_match(longer, version)) &&
                                                  (!owner || is_mentioned(owner, text))));
}

bool names_version(char **patterns, const struct device_info *d) {
    for (char **pattern = patterns; pattern && *pattern; pattern++)
        if (is_version_of(*pattern, d->toolkit) || is_version_of(*pattern, d->driver) ||
            is_version_of(*pattern, d->compiler))
            return true;
    return !patterns;
}
