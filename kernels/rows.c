#include "kernels/rows.h"
#include <glib.h>

// The number of the group that matches is a token's kind.
static const char token_pattern[] =
    "(//(?:\\\\\\n|.)*+|/\\*(?s:.*?)\\*/|(?:\\.|->|::)\\s*[A-Za-z_]\\w*)" // comments and members
    "|(\\w*R\"(?:[^(\\s]*)\\((?s:.*?)\\)[^\")\\s]*\"|\"(?:\\\\(?s:.)|[^\"\\\\])*+\"|'(?:\\\\.|[^'\\\\])*+'"
    "|\\d[\\w.']*)"
    "|((?:return|else|do|case|sizeof|and|or|not|xor|bitand|bitor|compl|not_eq)\\b|[=!<>*&]=|&&)"
    "|(m\\b)|(\\w+)|\\S";

// One character for each token: 0 for a literal, + for an operator that no declarator has, m for that name, w
// for any other word, and punctuation as it is.
static GString *outline(const char *code) {
    static const char *const kinds[] = {NULL, "", "0", "+", "m", "w"};
    g_autoptr(GRegex) token = g_regex_new(token_pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *text = g_string_new(NULL);
    for (g_regex_match(token, code, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *spelling = g_match_info_fetch(match, 0);
        const char *kind = kinds[g_match_info_get_match_count(match) - 1];
        g_string_append(text, kind ? kind : spelling);
    }
    return text;
}

// In an outline, a declaration's m and all that follows it in its scope.
static const char scope_pattern[] =
    "(?(DEFINE)(?<group> [(\\[{] (?: (?&item) | [,;] )*+ [)\\]}] )"
    "          (?<item> [^(\\[{)\\]},;] | (?&group) )"
    "          (?<angles> < (?: [w0,*] | (?&angles) )*+ > ))"
    // A name straight after another is declared. After * or a comma, the statement must be a declaration.
    "(?: (?<=w) m (?=[=\\[({,;:)])"
    "  | (?<![^;({}]) w (?: w*+ (?&angles) )? (?: [*&w]*? w (?&item)*+ , )* [*&w]*+"
    "    \\K m (?=[=\\[({,;]) (?= (?: (?&item) | , )*+ ; ) )"
    // The scope of a loop's variable or a lambda's parameter takes in the body.
    "(?: (?&item) | [,;] )*+ (?: \\) (?: (?!{) (?&item) | , )*+ (?&group)? )?";

enum m_use use_of_m(const char *code) {
    g_autoptr(GString) text = outline(code);
    if (!strchr(text->str, 'm'))
        return M_ABSENT;
    g_autoptr(GRegex) scope = g_regex_new(scope_pattern, G_REGEX_RAW | G_REGEX_EXTENDED, 0, NULL);
    g_autofree char *outside = g_regex_replace_literal(scope, text->str, -1, 0, "", 0, NULL);
    return outside && !strchr(outside, 'm') ? M_OWN : M_PARAMETER;
}
