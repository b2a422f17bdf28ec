#include "streams/tables/npy.h"

enum { LONGEST_HEADER = 1 << 16 };

// The first group of the pattern, where that is a key's value. The keys may come in any order.
static char *value_of_key(const char *header, const char *key, const char *pattern) {
    g_autofree char *whole = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool parse_shape(struct npy *a, const char *text) {
    // Python 2 wrote an L after each size.
    while (*(text += strspn(text, " ,L"))) {
        char *end = NULL;
        if (a->axes == MOST_AXES)
            return false;
        a->shape[a->axes] = g_ascii_strtoull(text, &end, 10);
        if (__builtin_mul_overflow(a->count, a->shape[a->axes++], &a->count))
            return false;
        text = end;
    }
    return true;
}

static bool parse_header(struct npy *a, const char *header, const char *name, GError **error) {
    g_autofree char *type =
        value_of_key(header, "descr", "['\"]([<>][iufV][1248]|\\|[biufV]1|\\|V[248])['\"]");
    g_autofree char *order = value_of_key(header, "fortran_order", "(True|False)");
    g_autofree char *shape = value_of_key(header, "shape", "\\(([0-9 ,L]*)\\)");
    if (!order || !shape || !parse_shape(a, shape))
        return fail(error, FAULT_INPUT, "%s: its .npy header is damaged", name);
    if (!type)
        return fail(
            error, FAULT_INPUT,
            "%s: its dtype is not a plain float, integer or boolean of up to 8 bytes; save each field "
            "as an array of its own",
            name);
    a->big_endian = type[0] == '>';
    a->kind = type[1];
    a->item_bytes = (uint32_t)(type[2] - '0');
    a->fortran_order = *order == 'T';
    return true;
}

static uint64_t load(const uint8_t *bytes, uint32_t count, bool big_endian) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < count; i++)
        bits = bits << 8 | bytes[big_endian ? i : count - 1 - i];
    return bits;
}

bool npy_parse(struct npy *a, const char *bytes, size_t size, const char *name, GError **error) {
    const uint8_t *at = (const uint8_t *)bytes;
    *a = (struct npy){.count = 1};
    if (size < 12 || memcmp(bytes, NPY_MAGIC, 6) != 0 || at[6] < 1 || at[6] > 3)
        return fail(error, FAULT_INPUT, "%s: this is not a whole .npy file of version 1, 2 or 3", name);
    size_t start = at[6] == 1 ? 10 : 12, length = load(at + 8, (uint32_t)start - 8, false);
    if (length > MIN(size - start, LONGEST_HEADER))
        return fail(error, FAULT_INPUT, "%s: its .npy header is damaged", name);
    g_autofree char *header = g_strndup(bytes + start, length);
    if (!parse_header(a, header, name, error))
        return false;
    a->data = at + start + length;
    size -= start + length;
    if (size % a->item_bytes || size / a->item_bytes != a->count)
        return fail(error, FAULT_INPUT,
                    "%s: its header promises %ju elements, and it has %zu bytes of them: %s", name,
                    (uintmax_t)a->count, size,
                    size / a->item_bytes < a->count ? "it was cut short" : "save one array in each file");
    return a->count || fail(error, FAULT_INPUT, "%s: there are no cases in it", name);
}

uint64_t npy_element(const struct npy *a, uint64_t index) {
    uint64_t place = a->fortran_order ? 0 : index;
    for (int axis = a->axes; a->fortran_order && axis--; index /= a->shape[axis])
        place = place * a->shape[axis] + index % a->shape[axis];
    return load(a->data + place * a->item_bytes, a->item_bytes, a->big_endian);
}
