// A check gets as many inputs as its screen can afford.
#include "checks/enclosure/choice.h"

struct space usual_space(const struct check *check, enum depth depth, uint64_t seed) {
    struct domain domain = check_domain(check, seed);
    if (check_is_enclosed(check))
        return space_plan_enclosed(domain, depth);
    return (check_screen(check) == SCREEN_NONE && !check_is_tabled(check) && !check->op->unstated
                ? space_plan_unscreened
                : space_plan)(domain, depth);
}
