// A record's failures, grouped by fault. docs/triage.md says on what evidence.
#pragma once
#include "record/groups/part.h"

enum { GROUP_ID_DIGITS = 8 };

struct group {
    char *id;                   // a hash of what its members have in common
    char *title;                // that, in words; NULL where they simply have the same failing results
    GArray *parts;              // in the record's order
    struct failure_part leader; // the one that stands for them all
    enum status status;         // waived if every part is
};

// It points into the record.
typedef struct groups {
    GPtrArray *list;    // those that fail come before those that are waived, and the worst come first
    GHashTable *of_row; // for each row that failed or was waived, an array of its groups in that order
    bool shared;        // some group has several subjects
} Groups;

struct groups groups_of(const struct record *record);
void groups_clear(struct groups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

static inline struct failure_part group_part(const struct group *group, guint i) {
    return g_array_index(group->parts, struct failure_part, i);
}

// The ids of the groups that hold any of these causes of a row, with spaces between. The caller frees it.
char *group_ids(const struct groups *groups, const struct row *row, uint32_t causes);

// The causes of a row that a group holds.
uint32_t group_causes(const struct group *group, const struct row *row);
