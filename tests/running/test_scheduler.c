// The scheduler by itself, with replies in the orders that several workers can give.
#include "schedule/scheduler.h"
#include <criterion/criterion.h>

Test(scheduler, a_record_holds_only_what_has_no_gap_before_it) {
    struct check check = {.op = operation_find("add"), .format = format_find("bf16")};
    g_autoptr(Suite) suite = suite_of_results("test", "add", &check);
    g_auto(Plan) plan = {0};
    g_auto(Record) record = {0};
    struct settings settings = {.effort = EFFORT_STANDARD, .range = usual_fill_range};
    cr_assert(plan_make(&plan, suite, (struct filters){0}, settings, &(struct device_info){0}, NULL));
    plan_begin_record(&plan, &record);
    struct scheduler *scheduler = scheduler_new(&plan, &record);
    static struct work_item items[4], spare;
    static struct reply reply = {.outcome = {.status = STATUS_PASS, .exact = 1 << 30, .seconds = 1},
                                 .least_budget = 1 << 30};
    cr_assert(scheduler_next(scheduler, 0, &spare) && spare.task == TASK_LOAD);
    cr_assert_not(scheduler_next(scheduler, 0, items));
    scheduler_take_reply(scheduler, &spare, &reply);
    for (int i = 0; i < 4; i++)
        cr_assert(scheduler_next(scheduler, 0, &items[i]) &&
                  items[i].span.start == ((uint64_t)i << 30) / TILE);
    cr_assert_not(scheduler_next(scheduler, 0, &spare));
    static const int arrivals[] = {2, 0, 3, 1}, quarters_entered[] = {0, 1, 1, 4};
    for (int i = 0; i < 4; i++) {
        cr_expect_eq(record_status(&record), STATUS_ERROR);
        scheduler_take_reply(scheduler, &items[arrivals[i]], &reply);
        cr_expect_eq(record_inputs(&record), (uint64_t)quarters_entered[i] << 30);
    }
    cr_expect_eq(record_status(&record), STATUS_PASS);
    scheduler_free(scheduler);
}

Test(scheduler, a_wrong_result_from_timing_outlasts_a_stop) {
    struct check check = {.op = operation_find("neg"), .format = format_find("f16")};
    g_autoptr(Suite) suite = suite_of_results("test", "neg", &check);
    g_auto(Plan) plan = {0};
    g_auto(Record) record = {0};
    struct settings settings = {.effort = EFFORT_FULL, .estimates = true, .range = usual_fill_range};
    cr_assert(plan_make(&plan, suite, (struct filters){0}, settings, &(struct device_info){0}, NULL));
    plan_begin_record(&plan, &record);
    static struct work_item item;
    static const struct reply wrong = {.outcome = {.status = STATUS_PASS, .failing[CAUSE_GROSS] = 1},
                                       .failed_sample = {3, 4}},
                              right = {.outcome = {.status = STATUS_PASS, .exact = 1 << 16},
                                       .least_budget = 1 << 16};
    struct scheduler *scheduler = scheduler_new(&plan, &record);
    cr_assert(scheduler_next(scheduler, 0, &item));
    scheduler_take_reply(scheduler, &item, &wrong);
    scheduler_free(scheduler);
    scheduler = scheduler_new(&plan, &record);
    while (scheduler_next(scheduler, 0, &item))
        scheduler_take_reply(scheduler, &item, &right);
    scheduler_free(scheduler);
    cr_expect_eq(record_inputs(&record), 1 << 16);
    cr_expect(strstr(record.rows->outcome.message, "gave a wrong result"));
    cr_expect_eq(record_status(&record), STATUS_ERROR);
}
