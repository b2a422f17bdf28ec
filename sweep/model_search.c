#include "sweep/model_search.h"
#include "sweep/passes.h"

static guint misses_of(const struct check *check, const GArray *sample, uint32_t model, guint enough) {
    guint misses = 0;
    for (guint i = 0; i < sample->len && misses < enough; i++) {
        struct observation seen = g_array_index(sample, struct observation, i);
        struct pass pass = pass_of(check, seen.pass);
        misses += !fault_model_matches(&pass.check, model, seen.space, seen.index, seen.got);
    }
    return misses;
}

// A mode and a route are also added together, since each alone can fit worse than neither: a sum that is
// chopped after rounding in f32 has lost the tiny terms that would pull it toward zero.
static void append_additions(GArray *models, const struct check *check, uint32_t base) {
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
        uint32_t model = base | 1u << trait;
        if (!trait_applies(check, base, trait))
            continue;
        g_array_append_val(models, model);
        for (enum trait route = TRAIT_THROUGH_F32; (int)trait < ROUNDING_COUNT && route <= TRAIT_UNFUSED;
             route++)
            if (trait_applies(check, model, route))
                g_array_append_val(models, (uint32_t){model | 1u << route});
        // Another form of a function is the same function until its steps go wrong.
        for (enum trait fault = TRAIT_OVERFLOWS_EARLY;
             trait >= TRAIT_FORM && trait <= TRAIT_SECOND_FORM && fault < TRAIT_COUNT; fault++)
            if (trait_applies(check, model, fault))
                g_array_append_val(models, (uint32_t){model | 1u << fault});
    }
}

static GArray *neighbours_of(const struct check *check, uint32_t model) {
    GArray *models = g_array_new(false, false, sizeof(uint32_t));
    append_additions(models, check, model);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
        uint32_t fewer = model & ~(1u << trait);
        if (fewer == model)
            continue;
        g_array_append_val(models, fewer);
        append_additions(models, check, fewer);
    }
    return models;
}

uint32_t best_model(const struct check *check, const GArray *sample) {
    uint32_t best = 0;
    guint inexact = misses_of(check, sample, 0, G_MAXUINT), fewest = inexact;
    for (uint32_t base = ~best; base != best;) {
        base = best;
        g_autoptr(GArray) models = neighbours_of(check, base);
        for (guint i = 0; i < models->len; i++) {
            uint32_t model = g_array_index(models, uint32_t, i);
            guint enough = fewest + (__builtin_popcount(model) < __builtin_popcount(best)),
                  misses = model == best ? enough : misses_of(check, sample, model, enough);
            best = misses < enough ? model : best;
            fewest = MIN(misses, fewest);
        }
    }
    // Witnesses stand for rare causes as well as common ones, so the sample is let off lightly.
    return 4 * fewest <= 3 * inexact ? best : 0;
}

GArray *equally_good_models(const struct check *check, const GArray *sample, uint32_t model) {
    GArray *models = neighbours_of(check, model);
    guint misses = misses_of(check, sample, model, G_MAXUINT);
    for (guint i = models->len; i-- > 0;) {
        uint32_t other = g_array_index(models, uint32_t, i);
        if (other == model || __builtin_popcount(other) != __builtin_popcount(model) ||
            misses_of(check, sample, other, misses + 1) > misses)
            g_array_remove_index(models, i);
    }
    return models;
}

bool find_disagreement(const struct check *check, uint32_t one, uint32_t other, const struct space *space,
                       uint64_t *index) {
    // Arb takes some thirty times as long for an input as MPFR's arithmetic does.
    bool on_arb = fault_model_check(check, one).op->formula || fault_model_check(check, other).op->formula;
    for (*index = 0; *index < space->count; *index += space->count / (MOST_SEARCHED >> (on_arb ? 7 : 0)) | 1)
        if (!fault_model_matches(check, one, space, *index, fault_model_answer(check, other, space, *index)))
            return true;
    return false;
}
