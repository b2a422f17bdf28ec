// What decides the code that a run-time compiler makes, for the cache's key.
#pragma once
#include "devices/device.h"

// Appends the compiler's libraries that this process has loaded, with all that they need.
void rtc_describe_libraries(GString *material);

// Appends the compiler's identity, the options, the environment and the headers. Returns false if something
// else may count too.
bool rtc_describe_inputs(const GString *identity, const struct unit *unit, GStrv options, GString *material);

// Whether `material` has every file in the make rule that hiprtc wrote for -MD. It also searches the system's
// folders, which no option names.
bool rtc_inputs_cover(const GString *material, const char *rule_path);
