#include "checks/array/unit.h"

#define FIELD(name) #name, offsetof(struct unit_model, name)
const struct field unit_fields[] = {{FIELD(block), &count_field, .most = LARGEST_BLOCK},
                                    {FIELD(bits), &count_field, .most = MOST_KEPT_BITS},
                                    {FIELD(floor), &count_field, .most = 300},
                                    {FIELD(nearest), .type = &flag_field},
                                    {FIELD(flush_inputs), .type = &flag_field},
                                    {FIELD(flush_results), .type = &flag_field},
                                    {FIELD(high_first), .type = &flag_field},
                                    {FIELD(odd), .type = &flag_field},
                                    {FIELD(adds_last), .type = &flag_field},
                                    {FIELD(unfused), .type = &flag_field},
                                    {0}};
