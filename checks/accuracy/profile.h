// A profile is a specification's table of accuracies: checks/accuracy/profiles.yaml.
#pragma once
#include "checks/check.h"

// Adds the terms that the check's profile, if it has one, gives its operation and format. A record holds
// those terms, so a check that is read from one does not come here.
bool check_take_profile(struct check *check, GError **error);

// Where those terms come from, or `otherwise` if it has no profile. The text lasts for good.
const char *check_source(const struct check *check, const char *otherwise);
