#include "kernels/suite_scope.h"
#include "checks/accuracy/profile.h"
#include "checks/comparison.h"
#include "checks/family.h"
#include "enumerators/intervals.h"
#include <fnmatch.h>

enum { MOST_SUBJECTS = 20000, LONGEST_EXPANSION = 1 << 16 };

bool reader_step(struct reader *r, const struct node *node) {
    return r->steps_left-- > 0 ||
           node_refuse(node, r->error,
                       "the lists, variables and imports here multiply past what a suite may hold");
}

static void consider(const char *text, const char *name, const char *value, size_t *length,
                     const char **found) {
    if (value && strlen(name) > *length && g_str_has_prefix(text, name)) {
        *length = strlen(name);
        *found = value;
    }
}

// The longest name wins, so that $half2float is $half and then 2float. A variable's own value sees only those
// further out.
static void expand_into(struct reader *r, GString *out, const struct check *check,
                        const struct layer *variables, const char *pattern) {
    for (const char *c = pattern; *c && r->steps_left > 0; c++) {
        size_t length = 0;
        const char *value = NULL;
        const struct layer *outer = NULL;
        for (const struct layer *layer = variables; layer && *c == '$'; layer = layer->outer)
            for (guint i = 0; i < layer->node->children->len; i += 2) {
                struct node *const *pair = (struct node *const *)layer->node->children->pdata + i;
                size_t before = length;
                consider(c + 1, pair[0]->text, pair[1]->text, &length, &value);
                outer = length > before ? layer->outer : outer;
            }
        if (*c == '$') {
            consider(c + 1, "op", check->op ? check->op->name : NULL, &length, &value);
            consider(c + 1, "format", check->format ? check->format->name : NULL, &length, &value);
            consider(c + 1, "from", operand_format(check, 0) ? operand_format(check, 0)->name : NULL, &length,
                     &value);
            consider(c + 1, "round", rounding_names[check->contract.round], &length, &value);
        }
        if (value) {
            r->steps_left = out->len > LONGEST_EXPANSION ? 0 : r->steps_left - 1;
            expand_into(r, out, check, outer, value);
        } else {
            g_string_append_c(out, *c);
        }
        c += length;
    }
}

const char *scope_expand(struct reader *r, const struct scope *scope, const char *pattern) {
    if (!pattern)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    expand_into(r, text, &scope->subject.check, scope->variables, pattern);
    return suite_keep(r->suite, text->str);
}

// Sets the type of one value or, for "f16x2", of two. The innermost group that has one decides.
static bool find_type(struct reader *r, const struct scope *scope, const struct format *format,
                      uint32_t lanes, const char **type) {
    for (const struct layer *layer = scope->types; layer; layer = layer->outer) {
        const char *own = NULL;
        for (guint i = 0; i < layer->node->children->len; i += 2) {
            struct node *const *pair = (struct node *const *)layer->node->children->pdata + i;
            g_autofree char *name = g_ascii_strdown(scope_expand(r, scope, pair[0]->text), -1);
            bool packed = g_str_has_suffix(name, "x2");
            const struct format *key = NULL;
            name[strlen(name) - (packed ? 2 : 0)] = '\0';
            if (!parse_format(name, &key, r->error))
                return node_blame(pair[0], r->error);
            if (key != format || packed != (lanes == 2))
                continue;
            const char *given = scope_expand(r, scope, pair[1]->text);
            // Through variables, as in {$from: float, $format: half}, two keys may meet for some subjects
            // only.
            bool literal = !strchr(pair[0]->text, '$');
            if (own && literal && strcmp(own, given) != 0)
                return node_refuse(pair[0], r->error, "%s has two types, '%s' and '%s'", key->name, own,
                                   given);
            own = literal ? given : own;
            *type = *type ? *type : given;
        }
    }
    return true;
}

static bool find_types(struct reader *r, const struct scope *scope, struct subject *s) {
    const struct check *check = &s->check;
    bool gives_format = operation_is_predicate(check->op) ? check->answer == ANSWER_NUMBER
                                                          : check->op->kind != OPERATION_INFINITY_SIGN;
    for (uint32_t i = 0; i < MOST_OPERANDS; i++) {
        const char **type = &s->operand_types[i];
        if (!find_type(r, scope, operand_format(check, i), check->packed ? 2 : 1, type))
            return false;
        *type = g_strcmp0(*type, "bits") ? *type : NULL;
    }
    if (!find_type(r, scope,
                   conventions[s->convention].widens ? check->from
                   : gives_format                    ? check->format
                                                     : NULL,
                   check_lanes(check), &s->result_type))
        return false;
    s->result_type = g_strcmp0(s->result_type, "bits") ? s->result_type : NULL;
    return true;
}

const struct node *take_term(struct keys keys, const struct contract_term *term) {
    return term->role == TERM_IDENTITY ? NULL : keys_take(keys, term->field.name);
}

// A list is read as its items with commas between, and {a: [0, 1], b: finite} as "a=[0,1],b=finite".
static bool append_items(struct reader *r, const struct node *node, const struct scope *scope,
                         GString *joined) {
    for (guint i = 0; i < node_count(node); i++) {
        const char *text = "";
        if (!node_text(node_item(node, i), &text, r->error))
            return false;
        g_string_append_printf(joined, "%s%s", i ? "," : "", scope_expand(r, scope, text));
        if (!reader_step(r, node))
            return false;
    }
    return true;
}

static bool append_pairs(struct reader *r, const struct node *map, const struct scope *scope,
                         GString *joined) {
    for (guint i = 0; i < map->children->len; i++) {
        const struct node *node = map->children->pdata[i];
        g_string_append(joined, i % 2 ? "=" : i ? "," : "");
        g_string_append(joined, node->kind == NODE_LIST ? "[" : "");
        if (!append_items(r, node, scope, joined))
            return false;
        g_string_append(joined, node->kind == NODE_LIST ? "]" : "");
    }
    return true;
}

static bool read_term(struct reader *r, const struct node *node, const struct scope *scope,
                      const struct contract_term *term, struct check *check) {
    g_autoptr(GString) joined = g_string_new(NULL);
    bool has_names = node->kind == NODE_MAP && term->field.type == &domain_field;
    return (has_names ? append_pairs : append_items)(r, node, scope, joined) &&
           (field_parse(&term->field, joined->str, check, r->error) || node_blame(node, r->error));
}

bool take_contract(struct reader *r, struct keys keys, const struct scope *scope, struct subject *subject) {
    for (const struct contract_term *term = contract_terms; term->field.name; term++) {
        const struct node *node = take_term(keys, term);
        if (node && !read_term(r, node, scope, term, &subject->check))
            return false;
    }
    return keys_text(keys, "source", &subject->source);
}

static bool apply_amendment(struct reader *r, struct keys keys, const struct scope *scope,
                            struct subject *s) {
    for (const struct contract_term *term = contract_terms; term->field.name; term++) {
        const struct node *node = take_term(keys, term);
        if (node && term_goes_with(term, s->check.op))
            g_hash_table_add(r->amended, (void *)node);
    }
    return take_contract(r, keys, scope, s);
}

// The outermost group has the last word, since it amends what it imports.
static bool amend(struct reader *r, const struct scope *scope, struct subject *s) {
    for (const struct layer *layer = scope->amendments; layer; layer = layer->outer)
        for (guint i = 0; i < node_count(layer->node); i++) {
            g_autoptr(GPtrArray) known = g_ptr_array_new();
            struct keys keys = {node_item(layer->node, i), known, r->error};
            const struct node *patterns = keys_take(keys, "match");
            for (guint k = 0; k < node_count(patterns); k++) {
                const struct node *pattern = node_item(patterns, k);
                if (!reader_step(r, pattern))
                    return false;
                if (fnmatch(scope_expand(r, scope, pattern->text), s->name, 0))
                    continue;
                g_hash_table_add(r->amended, (void *)pattern);
                if (!apply_amendment(r, keys, scope, s))
                    return false;
            }
        }
    return true;
}

// What a subject that has a name and no code stands for: "f(a, b)", or "f(a, b, out, n)".
static char *call_by_name(const struct subject *s) {
    const char *arguments = check_signature(&s->check).arguments;
    // Python's arrays know their sizes, and a result is returned.
    if (languages[s->language].hosted && check_has_cases(&s->check))
        return g_strdup_printf("%s(*arguments, **keywords)", s->name ? s->name : "");
    return g_strdup_printf("%s%.*s%s)", s->name ? s->name : "", (int)strlen(arguments) - 1, arguments,
                           conventions[s->convention].takes_arrays ? ", out, n" : "");
}

static bool add_subject(struct reader *r, const struct node *node, const struct scope *scope) {
    struct subject s = scope->subject;
    if (!s.check.op && s.check.against)
        s.check.op = operation_of_code(s.code, s.check.against);
    if (!s.check.op || !s.check.format || !(s.name || s.code))
        return node_refuse(node, r->error, "this subject has no %s",
                           !s.check.op       ? "op"
                           : !s.check.format ? "format"
                                             : "name or code");
    g_autofree char *call = call_by_name(&s);
    if (!s.code) {
        s.file = node->file;
        s.line = node->line;
    }
    s.code = scope_expand(r, scope, s.code ? s.code : call);
    s.name = s.name ? scope_expand(r, scope, s.name) : s.code;
    if (!amend(r, scope, &s))
        return false;
    check_clear_unused_terms(&s.check);
    s.check.against = g_intern_string(scope_expand(r, scope, s.check.against));
    s.source = scope_expand(r, scope, s.source);
    s.needs = scope_expand(r, scope, s.needs);
    s.runs_if = scope_expand(r, scope, s.runs_if);
    s.lacks = scope_expand(r, scope, s.lacks);
    s.source = check_source(&s.check, s.source);
    if (!check_take_profile(&s.check, r->error) || !check_validate(&s.check, r->error) ||
        !convention_validate(s.convention, &s.check, r->error))
        return node_blame(node, r->error);
    if (languages[s.language].hosted &&
        (s.convention != CONVENTION_PLAIN || s.check.packed || s.check.against || s.needs || scope->types))
        return node_refuse(node, r->error,
                           "a subject in Python is a plain call on arrays, so it takes no 'types', "
                           "'needs', 'lanes', 'against' or other way of calling");
    if (s.runs_if && s.language != LANGUAGE_C && s.language != LANGUAGE_CXX)
        return node_refuse(node, r->error, "'runs_if' goes with code in c or c++");
    if (s.optional && !languages[s.language].has_templates)
        return node_refuse(
            node, r->error,
            "only C++ can ask whether a function exists; in C, use 'needs' in place of 'optional'");
    if (s.offline && !check_has_cases(&s.check))
        return node_refuse(node, r->error, "only an array subject can be 'offline'");
    if (s.optional && (check_has_cases(&s.check) || conventions[s.convention].takes_arrays))
        return node_refuse(node, r->error, "an array subject cannot be 'optional'; use 'needs'");
    if (s.optional && !check_operands_agree(&s.check))
        return node_refuse(node, r->error, "an 'optional' subject's operands have one format; use 'needs'");
    if (!find_types(r, scope, &s) || !reader_step(r, node))
        return false;
    // Reports tell rows apart by these alone.
    g_autofree char *operands = operand_formats_text(&s.check);
    if (!g_hash_table_add(r->identities, g_strjoin("\n", s.name, scope_expand(r, scope, "$op $format $round"),
                                                   operands, NULL)))
        return node_refuse(node, r->error, "'%s' is listed twice for %s", s.name,
                           scope_expand(r, scope, "$op in $format"));
    if (r->suite->subjects->len == MOST_SUBJECTS)
        return node_refuse(node, r->error, "a suite holds at most %d subjects", MOST_SUBJECTS);
    g_array_append_val(r->suite->subjects, s);
    return true;
}

static bool set_axis(struct check *check, enum axis axis, const char *name, GError **error) {
    switch (axis) {
    case AXIS_OP: return parse_operation(name, &check->op, error);
    case AXIS_FORMAT: return parse_format(name, &check->format, error);
    case AXIS_FROM: return parse_format(name, &check->from, error);
    default: return parse_rounding(name, &check->contract.round, error);
    }
}

// Gives the subject its formula, or its operation's parameters.
static bool define_operation(struct reader *r, struct scope *scope) {
    const struct node *formula = scope->definition.formula, *params = scope->definition.params;
    if (!formula && !(params && scope->subject.check.op))
        return true;
    g_autofree char *values = params_text(params, r->error);
    // Parsing costs more than the rest of a subject does.
    r->steps_left -= formula ? (long)strlen(formula->text) / 8 : 0;
    return values && (parse_definition(NULL, scope_expand(r, scope, formula ? formula->text : NULL),
                                       scope_expand(r, scope, values), &scope->subject.check.op, r->error) ||
                      node_blame(formula ? formula : params, r->error));
}

static bool add_combinations(struct reader *r, const struct node *node, struct scope scope, enum axis axis) {
    if (axis == AXES)
        return define_operation(r, &scope) && add_subject(r, node, &scope);
    const struct node *values = scope.axes[axis];
    if (!values)
        return add_combinations(r, node, scope, axis + 1);
    if (!node_count(values))
        return node_refuse(values, r->error, "this list is empty");
    for (guint i = 0; i < node_count(values); i++) {
        const char *name = "";
        struct scope chosen = scope;
        if (!node_text(node_item(values, i), &name, r->error))
            return false;
        if (!set_axis(&chosen.subject.check, axis, scope_expand(r, &scope, name), r->error))
            return node_blame(node_item(values, i), r->error);
        if (!add_combinations(r, node, chosen, axis + 1))
            return false;
    }
    return true;
}

bool scope_add_subjects(struct reader *r, const struct node *node, struct scope scope) {
    return add_combinations(r, node, scope, 0);
}
