#include "streams/word_sets.h"
#include "checks/oracle.h"

// Past either limit, the inputs that are under way are forgotten. A file that is sorted by input loses
// nothing.
enum { MOST_INPUTS = 1 << 18, MOST_BYTES = 1 << 27 };

// With fewer draws, hardly any bias is beyond chance.
enum { FEWEST_DRAWS = 64 };

struct word_set {
    struct operands x;
    struct neighbours neighbours;
    struct leaning leaning;
    uint64_t first_word, judged;
    uint8_t *seen; // a bit for each word; NULL until there are two
    bool done;
};

struct word_sets {
    const struct check *check;
    GHashTable *by_input;
    size_t bytes;
};

static guint hash_input(const void *key) {
    const struct operands *x = key;
    return (guint)scrambled(x->a ^ scrambled(x->b ^ scrambled(x->c)));
}

static gboolean is_same_input(const void *one, const void *other) {
    return !memcmp(one, other, sizeof(struct operands));
}

static void free_set(void *set) {
    g_free(((struct word_set *)set)->seen);
    g_free(set);
}

struct word_sets *word_sets_new(const struct check *check) {
    struct word_sets sets = {check, g_hash_table_new_full(hash_input, is_same_input, free_set, NULL)};
    return g_memdup2(&sets, sizeof sets);
}

void word_sets_free(struct word_sets *sets) {
    g_hash_table_unref(sets->by_input);
    g_free(sets);
}

static struct word_set *set_for(struct word_sets *sets, struct operands x, uint64_t word) {
    struct word_set *set = g_hash_table_lookup(sets->by_input, &x);
    if (set)
        return set;
    if (g_hash_table_size(sets->by_input) == MOST_INPUTS || sets->bytes > MOST_BYTES) {
        g_hash_table_remove_all(sets->by_input);
        sets->bytes = 0;
    }
    set = g_memdup2(&(struct word_set){x, neighbours_of_input(sets->check, x), .first_word = word},
                    sizeof *set);
    g_hash_table_add(sets->by_input, set);
    return set;
}

static bool is_new_word(struct word_sets *sets, struct word_set *set, uint64_t word) {
    if (!set->leaning.results)
        return true;
    if (!set->seen) {
        size_t size = (size_t)((UINT64_C(1) << sets->check->contract.random.random_bits) + 7) / 8;
        sets->bytes += size;
        set->seen = g_malloc0(size);
        set->seen[set->first_word / 8] = (uint8_t)(1 << set->first_word % 8);
    }
    bool is_new = !(set->seen[word / 8] >> word % 8 & 1);
    set->seen[word / 8] |= (uint8_t)(1 << word % 8);
    return is_new;
}

void word_sets_add(struct word_sets *sets, const struct cases *cases, uint64_t before,
                   struct biases *biases) {
    const struct check *check = sets->check;
    struct random_terms r = check->contract.random;
    for (uint64_t i = 0; i < cases->count; i++) {
        struct operands x = without_word(check, cases->operands[i]);
        uint64_t words = UINT64_C(1) << r.random_bits,
                 word = word_of(check, cases->operands[i]) >> r.word_shift & (words - 1),
                 got = load_bits(cases->results, storage_bytes(check_result(check)), i);
        struct word_set *set = set_for(sets, x, word);
        if (set->done || (r.random_bits && !is_new_word(sets, set, word)))
            continue;
        bool toward = oracle_same(check, got, set->neighbours.toward),
             away = !toward && oracle_same(check, got, set->neighbours.away);
        uint64_t count = ++set->leaning.results;
        set->leaning.toward += toward;
        set->leaning.away += away;
        // A verdict on the input takes the place of this line's, so that must be exact.
        if (!(toward || away) ||
            (r.random_bits ? count < words : count < FEWEST_DRAWS || count & (count - 1)))
            continue;
        struct counted_input input = {x, set->leaning, before + i, cases->lines[i]};
        input.judged_before = set->judged;
        set->judged = count;
        set->done = biases_judge(biases, input) || r.random_bits;
    }
}
