// Resuming and merging never mix two contracts.
#include "checks/names.h"
#include "schedule/fingerprint.h"
#include <criterion/criterion.h>
#include <math.h>

static uint64_t fingerprint(const struct check *check) {
    struct subject subject = {.check = *check};
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_ptr_array_add(subjects, &subject);
    return fingerprint_of_terms(&(struct plan){.subjects = subjects}, 0, 1);
}

Test(fingerprint, every_term_counts_in_full) {
    static const char *const values[] = {"true",    "32",  "f16",     "last",           "descending",
                                         "ordered", "one", "0.25, 1", "block=4 bits=24"};
    const struct check plain = {.op = operation_find("sum"), .format = format_find("f32")};
    for (const struct contract_term *term = contract_terms; term->name; term++) {
        struct check other = plain;
        *contract_flag(&other.contract, term) = true;
        cr_expect_neq(fingerprint(&plain), fingerprint(&other), "%s", term->name);
    }
    for (const struct contract_term *term = contract_bounds; term->name; term++) {
        struct check one = plain, other = plain;
        *contract_bound(&one.contract, term) = 1;
        *contract_bound(&other.contract, term) = nextafter(1, 2);
        cr_expect_neq(fingerprint(&one), fingerprint(&other), "%s", term->name);
    }
    for (const struct field *const *table = array_term_tables; *table; table++)
        for (const struct field *field = *table; field->name; field++) {
            int tried = 0;
            for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
                struct check other = plain;
                if (!field_parse(field, values[i], &other.array, NULL))
                    continue;
                tried++;
                cr_expect_neq(fingerprint(&plain), fingerprint(&other), "%s %s", field->name, values[i]);
            }
            cr_expect_gt(tried, 0, "no value to try for %s", field->name);
        }
}
