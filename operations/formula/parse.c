// Recursive descent, with C's precedence. A call to a built-in formula parses that formula's text in a scope
// of its own, whose variables stand for the arguments.
#include "operations/formula/parse.h"
#include "operations/formula/functions.h"
#include "operations/formula/literal.h"
#include "operations/formula/params.h"
#include "operations/formula/rational.h"
#include "operations/formula/step_list.h"
#include "operations/relation.h"

const char *const operand_names[] = {"a", "b", "c", NULL};

// Steps that are folded away or never used count towards the first, so that no text takes long to refuse.
enum { MOST_STEPS_MADE = 8 * FORMULA_MOST_STEPS, MOST_NAMES = 12 };

struct parser {
    struct step_list list;
    char **params;
    GPtrArray *params_offered; // the names that a parameter could have had
    bool needs_every_param;
    GError **error;
    const struct format *calls_round; // may be NULL
};

struct scope {
    struct parser *parser;
    const char *text, *at;
    bool is_builtin, sees_params;
    uint32_t depth, name_count;
    const char *names[MOST_NAMES];
    uint32_t steps[MOST_NAMES];
};

static bool parse_choice(struct scope *s, uint32_t *step);

// Adds the text around a place, and a caret, to the error.
static bool point_at(const struct scope *s, const char *place) {
    enum { MARGIN = 48 };
    GError **error = s->parser->error;
    if (s->is_builtin || !error)
        return false;
    const char *start = place - MIN(place - s->text, MARGIN);
    g_autofree char *shown = g_utf8_make_valid(start, place - start + (gssize)strnlen(place, MARGIN));
    for (char *c = shown; *c; c++)
        *c = g_ascii_iscntrl(*c) ? ' ' : *c;
    const char *cut = start > s->text ? "..." : "";
    g_autoptr(GError) reason = g_steal_pointer(error);
    return fail(error, FAULT_INPUT, "%s\n  %s%s%s\n  %*s", reason->message, cut, shown,
                strlen(place) > MARGIN ? "..." : "", (int)(strlen(cut) + (size_t)(place - start) + 1), "^");
}

#define refuse(s, place, ...) (fail((s)->parser->error, FAULT_INPUT, __VA_ARGS__), point_at(s, place), false)

static const char *next(struct scope *s) {
    while (g_ascii_isspace(*s->at))
        s->at++;
    return s->at;
}

static bool take(struct scope *s, const char *symbol) {
    bool found = g_str_has_prefix(next(s), symbol);
    s->at += found ? strlen(symbol) : 0;
    return found;
}

static bool refuse_here(struct scope *s, const char *expected) {
    char c = *next(s);
    const char *hint = c == '%'               ? "; for a remainder, write fmod(a, b)"
                       : c == '='             ? "; a formula has no assignment, and equality is '=='"
                       : c == '&' || c == '|' ? "; the logical operators are '&&' and '||'"
                       : c & 0x80             ? "; this character is not ASCII"
                                              : "";
    return refuse(s, s->at, "%sexpected %s%s", c ? "" : "the formula ends early: ", expected, hint);
}

static uint32_t make(struct scope *s, struct formula_step step) {
    return step_list_add(&s->parser->list, step);
}

// What a call or an operator of the user's own text gives.
static uint32_t as_result(struct scope *s, uint32_t step) {
    bool rounds = s->parser->calls_round && !s->is_builtin &&
                  g_array_index(s->parser->list.steps, struct formula_step, step).depends_on;
    return rounds ? make(s, (struct formula_step){STEP_CONVERT, 1, {step}, .format = s->parser->calls_round})
                  : step;
}

static uint32_t make_number(struct scope *s, struct real x) {
    mpq_t number;
    mpq_init(number);
    rational_set_real(number, x);
    uint32_t step = step_list_number(&s->parser->list, number);
    mpq_clear(number);
    return step;
}

static uint32_t make_truth(struct scope *s, bool truth) {
    return make_number(s, real_decode((struct encoding){KIND_UNSIGNED, 1}, truth));
}

static uint32_t make_select(struct scope *s, uint32_t condition, uint32_t then, uint32_t otherwise) {
    return make(s, (struct formula_step){STEP_SELECT, 3, {condition, then, otherwise}});
}

static uint32_t make_is_zero(struct scope *s, uint32_t x, bool wanted) {
    enum step_kind kind = g_array_index(s->parser->list.steps, struct formula_step, x).kind;
    uint32_t zero = 1 << REAL_ZERO, others = 1 << REAL_FINITE | 1 << REAL_INFINITE | 1 << REAL_NAN;
    if (!wanted && (kind == STEP_COMPARE || kind == STEP_CLASSIFY))
        return x;
    return make(s, (struct formula_step){STEP_CLASSIFY, 1, {x}, .true_for = wanted ? zero : others});
}

static bool parse_whole(struct scope *s, uint32_t *step) {
    s->at = s->text;
    return parse_choice(s, step) && (!*next(s) || refuse_here(s, "an operator or the end of the formula"));
}

static bool parse_value_of(struct scope *s, const char *name, const char *value, uint32_t *step) {
    struct scope inner = {s->parser, value};
    if (parse_whole(&inner, step))
        return true;
    g_prefix_error(s->parser->error, "in the parameter '%s': ", name);
    return false;
}

static const char *given_param(struct scope *s, const char *name) {
    if (!s->sees_params)
        return NULL;
    g_ptr_array_add(s->parser->params_offered, g_ascii_strdown(name, -1));
    return params_value(s->parser->params, name);
}

static void add_name(struct scope *s, const char *name, uint32_t step) {
    g_assert(s->name_count < MOST_NAMES);
    s->names[s->name_count] = name;
    s->steps[s->name_count++] = step;
}

// Arguments after the operands are the parameters, in their order.
static bool expand(struct scope *s, const struct formula_function *f, const uint32_t *arguments,
                   uint32_t count, uint32_t *step) {
    struct scope inner = {s->parser, f->text, .is_builtin = true};
    for (uint32_t i = 0; i < f->arity; i++)
        add_name(&inner, operand_names[i], arguments[i]);
    for (char *const *pair = f->params; pair && *pair; pair += 2) {
        uint32_t value = 0;
        if (inner.name_count < count) {
            value = arguments[inner.name_count];
        } else {
            const char *given = given_param(s, pair[0]);
            if (!parse_value_of(s, pair[0], given ? given : pair[1], &value))
                return false;
        }
        add_name(&inner, pair[0], value);
    }
    return parse_whole(&inner, step);
}

static bool refuse_function(struct scope *s, const char *place, const char *name) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    formula_function_names(names);
    g_ptr_array_add(names, NULL);
    return refuse(s, place, "unknown function '%.40s'; did you mean '%s'?", name,
                  g_ascii_strcasecmp(name, "ln") ? nearest_choice(name, (const char *const *)names->pdata)
                                                 : "log");
}

static bool parse_call(struct scope *s, const char *place, const char *name, uint32_t *step) {
    struct formula_function f;
    if (!formula_function_find(name, &f))
        return refuse_function(s, place, name);
    uint32_t arguments[MOST_NAMES] = {0}, count = 0,
             most = f.arity + (f.params ? g_strv_length((char **)f.params) / 2 : 0);
    do {
        if (!parse_choice(s, &arguments[MIN(count, MOST_NAMES - 1)]))
            return false;
        count++;
    } while (take(s, ","));
    if (!take(s, ")"))
        return refuse_here(s, "an operator, ',' or ')'");
    if (most > f.arity && (count < f.arity || count > most))
        return refuse(s, place, "%s takes %u to %u arguments, not %u", name, f.arity, most, count);
    if (count < f.arity || count > most)
        return refuse(s, place, "%s takes %u argument%s, not %u", name, most, most > 1 ? "s" : "", count);
    if (f.text && !expand(s, &f, arguments, count, step))
        return false;
    f.step.operand_count = count;
    memcpy(f.step.operands, arguments, sizeof f.step.operands);
    *step = as_result(s, f.text ? *step : make(s, f.step));
    return true;
}

static const char *const constant_names[] = {"inf", "nan", "pi", "largest", NULL};

static bool find_constant(struct scope *s, const char *name, uint32_t *step) {
    static const struct formula_step steps[] = {
        {STEP_INFINITY}, {STEP_NAN}, {STEP_PI}, {STEP_INFINITY, .is_largest = true}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (!g_ascii_strcasecmp(name, constant_names[i])) {
            *step = make(s, steps[i]);
            return true;
        }
    return false;
}

static bool refuse_name(struct scope *s, const char *place, const char *name) {
    struct formula_function f;
    if (formula_function_find(name, &f))
        return refuse(s, place, "%s is a function, and needs its arguments in brackets", name);
    if (!s->sees_params)
        return refuse(s, place, "'%.40s' is not a constant", name);
    if (!g_ascii_strcasecmp(name, "e"))
        return refuse(s, place, "unknown name 'e'; for a power of e, write exp(...)");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (uint32_t i = 0; i < s->name_count; i++)
        g_ptr_array_add(names, (char *)s->names[i]);
    for (char **pair = s->parser->params; *pair; pair += 2)
        g_ptr_array_add(names, *pair);
    for (const char *const *constant = constant_names; *constant; constant++)
        g_ptr_array_add(names, (char *)*constant);
    g_ptr_array_add(names, NULL);
    return refuse(
        s, place,
        "unknown name '%.40s'; did you mean '%s'? The operands are a, b and c, and any other name needs "
        "a parameter, such as %.40s=2",
        name, nearest_choice(name, (const char *const *)names->pdata), name);
}

static bool parse_name(struct scope *s, uint32_t *step) {
    const char *place = s->at;
    while (g_ascii_isalnum(*s->at) || *s->at == '_')
        s->at++;
    g_autofree char *name = g_strndup(place, (size_t)(s->at - place));
    if (take(s, "("))
        return parse_call(s, place, name, step);
    for (uint32_t i = 0; i < s->name_count; i++)
        if (!g_ascii_strcasecmp(name, s->names[i])) {
            *step = s->steps[i];
            return true;
        }
    if (find_constant(s, name, step))
        return true;
    const char *value = given_param(s, name);
    return value ? parse_value_of(s, name, value, step) : refuse_name(s, place, name);
}

static bool parse_number(struct scope *s, uint32_t *step) {
    mpq_t number;
    mpq_init(number);
    bool read = literal_read(&s->at, number, s->parser->error);
    *step = read ? step_list_number(&s->parser->list, number) : 0;
    mpq_clear(number);
    return read || point_at(s, s->at);
}

static bool parse_primary(struct scope *s, uint32_t *step) {
    char c = *next(s);
    if (g_ascii_isdigit(c) || c == '.')
        return parse_number(s, step);
    if (g_ascii_isalpha(c) || c == '_')
        return parse_name(s, step);
    if (!take(s, "("))
        return refuse_here(s, "a number, a name or '('");
    return parse_choice(s, step) && (take(s, ")") || refuse_here(s, "an operator or ')'"));
}

static bool nested(struct scope *s, bool (*parse)(struct scope *, uint32_t *), uint32_t *step) {
    if (s->depth > FORMULA_MOST_DEPTH)
        return refuse(s, next(s), "a formula nests at most %d deep", FORMULA_MOST_DEPTH);
    s->depth++;
    bool parsed = parse(s, step);
    s->depth--;
    return parsed;
}

static bool refuse_size(struct parser *parser) {
    return fail(parser->error, FAULT_INPUT,
                "a formula has at most %d steps, counting those of the built-ins that it calls",
                FORMULA_MOST_STEPS);
}

// A power binds tighter than a sign on its left, so -a^2 is -(a^2), and 2^-8 needs no brackets.
static bool parse_unary(struct scope *s, uint32_t *step) {
    if (s->parser->list.steps->len > MOST_STEPS_MADE)
        return refuse_size(s->parser);
    char sign = *next(s);
    if (take(s, "-") || take(s, "+") || take(s, "!")) {
        if (!nested(s, parse_unary, step))
            return false;
        if (sign != '+')
            *step = sign == '!' ? make_is_zero(s, *step, true)
                                : make(s, (struct formula_step){STEP_NEG, 1, {*step}});
        return true;
    }
    uint32_t power = 0;
    if (!parse_primary(s, step))
        return false;
    if (!take(s, "^") && !take(s, "**"))
        return true;
    if (!nested(s, parse_unary, &power))
        return false;
    *step = as_result(s, make(s, (struct formula_step){STEP_POW, 2, {*step, power}}));
    return true;
}

enum level { LEVEL_OR, LEVEL_AND, LEVEL_EQUALITY, LEVEL_ORDER, LEVEL_SUM, LEVEL_PRODUCT, LEVEL_COUNT };

// A symbol comes before any that it begins with.
static const struct infix {
    const char *symbol;
    enum level level;
    enum step_kind kind;
    uint32_t true_for;
} infixes[] = {
    {"||", LEVEL_OR},
    {"&&", LEVEL_AND},
    {"==", LEVEL_EQUALITY, STEP_COMPARE, RELATION_EQUAL},
    {"!=", LEVEL_EQUALITY, STEP_COMPARE, RELATION_LESS | RELATION_GREATER | RELATION_UNORDERED},
    {"<=", LEVEL_ORDER, STEP_COMPARE, RELATION_LESS | RELATION_EQUAL},
    {">=", LEVEL_ORDER, STEP_COMPARE, RELATION_GREATER | RELATION_EQUAL},
    {"<", LEVEL_ORDER, STEP_COMPARE, RELATION_LESS},
    {">", LEVEL_ORDER, STEP_COMPARE, RELATION_GREATER},
    {"+", LEVEL_SUM, STEP_ADD},
    {"-", LEVEL_SUM, STEP_SUB},
    {"*", LEVEL_PRODUCT, STEP_MUL},
    {"/", LEVEL_PRODUCT, STEP_DIV},
};

static const struct infix *take_infix(struct scope *s, enum level level) {
    for (size_t i = 0; i < G_N_ELEMENTS(infixes); i++)
        if (infixes[i].level == level && take(s, infixes[i].symbol))
            return &infixes[i];
    return NULL;
}

static uint32_t make_infix(struct scope *s, const struct infix *infix, uint32_t x, uint32_t y) {
    if (infix->level > LEVEL_AND)
        return make(s, (struct formula_step){infix->kind, 2, {x, y}, .true_for = infix->true_for});
    uint32_t second = make_is_zero(s, y, false), settled = make_truth(s, infix->level == LEVEL_OR);
    return infix->level == LEVEL_OR ? make_select(s, x, settled, second) : make_select(s, x, second, settled);
}

static bool parse_level(struct scope *s, enum level level, uint32_t *step) {
    if (level == LEVEL_COUNT)
        return parse_unary(s, step);
    if (!parse_level(s, level + 1, step))
        return false;
    for (bool again = false;; again = true) {
        const char *place = next(s);
        const struct infix *infix = take_infix(s, level);
        uint32_t right = 0;
        if (!infix)
            return true;
        // C would compare the first answer, 0 or 1, with the third value, which nobody means.
        if (again && infix->kind == STEP_COMPARE)
            return refuse(s, place, "compares do not chain; join them with '&&', as in 0 < a && a < 1");
        if (!parse_level(s, level + 1, &right))
            return false;
        *step = make_infix(s, infix, *step, right);
        *step = level >= LEVEL_SUM ? as_result(s, *step) : *step;
    }
}

static bool parse_conditional(struct scope *s, uint32_t *step) {
    uint32_t then = 0, otherwise = 0;
    if (!parse_level(s, LEVEL_OR, step))
        return false;
    if (!take(s, "?"))
        return true;
    if (!parse_choice(s, &then) || !(take(s, ":") || refuse_here(s, "':'")) || !parse_choice(s, &otherwise))
        return false;
    *step = make_select(s, *step, then, otherwise);
    return true;
}

static bool parse_choice(struct scope *s, uint32_t *step) {
    return nested(s, parse_conditional, step);
}

static bool refuse_unused_params(struct parser *parser) {
    GPtrArray *offered = parser->params_offered;
    bool none = !offered->len;
    g_ptr_array_add(offered, NULL);
    const char *const *names = (const char *const *)offered->pdata;
    for (char **pair = parser->params; *pair; pair += 2)
        if (g_strv_contains(operand_names, *pair) || g_strv_contains(constant_names, *pair))
            return fail(parser->error, FAULT_INPUT, "'%s' has a meaning already, and cannot be a parameter",
                        *pair);
        else if (none)
            return fail(parser->error, FAULT_INPUT,
                        "the formula has no parameters, so '%s' would change nothing", *pair);
        else if (!g_strv_contains(names, *pair))
            return fail(parser->error, FAULT_INPUT, "unknown parameter '%s'; did you mean '%s'?", *pair,
                        nearest_choice(*pair, names));
    return true;
}

static struct formula *parse_formula(struct parser *parser, const char *text, const char *const *variables) {
    struct scope s = {parser, text, .sees_params = true};
    for (uint32_t i = 0; variables[i]; i++)
        add_name(&s, variables[i], make(&s, (struct formula_step){STEP_VARIABLE, .variable = i}));
    uint32_t result = 0;
    if (!parse_whole(&s, &result) || (parser->needs_every_param && !refuse_unused_params(parser)))
        return NULL;
    g_autoptr(Formula) formula = step_list_finish(&parser->list, result);
    return formula->step_count <= FORMULA_MOST_STEPS || refuse_size(parser) ? g_steal_pointer(&formula)
                                                                            : NULL;
}

static struct formula *parse_text(const char *text, const char *const *variables, const char *params,
                                  struct parser parser) {
    if (strnlen(text, FORMULA_MOST_CHARACTERS + 1) > FORMULA_MOST_CHARACTERS) {
        fail(parser.error, FAULT_INPUT, "a formula has at most %d characters", FORMULA_MOST_CHARACTERS);
        return NULL;
    }
    g_auto(GStrv) pairs = parser.params = params_split(params, parser.error);
    if (!pairs)
        return NULL;
    g_autoptr(GPtrArray) offered = g_ptr_array_new_with_free_func(g_free);
    parser.params_offered = offered;
    parser.list = step_list_new();
    struct formula *formula = parse_formula(&parser, text, variables);
    step_list_clear(&parser.list);
    return formula;
}

struct formula *formula_parse(const char *text, const char *const *variables, const char *params,
                              GError **error) {
    return parse_text(text, variables, params, (struct parser){.needs_every_param = true, error});
}

struct formula *formula_parse_variant(const char *text, const char *params,
                                      const struct format *calls_round) {
    return parse_text(text, operand_names, params, (struct parser){.calls_round = calls_round});
}
