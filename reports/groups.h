// The phrases for a group of failures. The caller frees each text.
#pragma once
#include "record/groups/groups.h"

// What its members have in common. For a lone subject with no symptom, its diagnosis or its causes.
char *group_title(const struct group *group);

// "3fa9c2d1, 12 subjects: tiny numbers come out too large"
char *group_text(const struct group *group);

// "225 subjects with failures fall into 31 groups"
char *grouping_text(const struct groups *groups);

// An entry for a file of waivers, which lacks only its ticket. Empty if the record cannot support one.
char *group_waiver(const struct group *group);

// The part of report.html that lists the groups.
void append_groups(GString *page, const struct groups *groups);
