#include "record/json/groups.h"
#include "record/groups/groups.h"

static json_t *member_json(const struct record *record, struct failure_part part) {
    json_t *causes = json_array();
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (part.causes >> cause & 1)
            json_array_append_new(causes, json_string(row_cause_name(part.row, cause)));
    return json_pack("{s:I, s:o}", "subject", (json_int_t)(part.row - record->rows), "causes", causes);
}

void add_groups(json_t *root, const struct record *record) {
    if (record->unfinished)
        return;
    g_auto(Groups) groups = groups_of(record);
    json_t *list = json_array();
    for (guint i = 0; i < groups.list->len; i++) {
        const struct group *group = groups.list->pdata[i];
        json_t *members = json_array();
        for (guint k = 0; k < group->parts->len; k++)
            json_array_append_new(members, member_json(record, group_part(group, k)));
        json_array_append_new(list,
                              json_pack("{s:s, s:s, s:s?, s:I, s:o}", "id", group->id, "status",
                                        status_names[group->status], "symptom", group->title, "leader",
                                        (json_int_t)(group->leader.row - record->rows), "members", members));
    }
    json_object_set_new(root, "groups", list);
}
