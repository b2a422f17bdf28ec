#include "cli/commands.h"
#include "devices/find.h"
#include "reports/terminal.h"
#include "schedule/workers/supervisor.h"

enum { OPENCL_PATIENCE = 20 }; // in seconds

// No number depends on OpenCL, so its troubles are only a note. It goes first because its process is forked,
// which must come before this one has a GPU's driver.
int command_devices(const struct options *options, GError **error) {
    (void)options;
    g_autoptr(GError) trouble = NULL;
    g_autoptr(GArray) opencl = g_array_new(false, true, sizeof(struct device_info));
    g_autoptr(GArray) numbered = g_array_new(false, true, sizeof(struct device_info));
    if (!supervisor_list_opencl(opencl, OPENCL_PATIENCE, &trouble))
        fprintf(stderr, "conform: cannot list the OpenCL devices: %s\n", trouble->message);
    bool has_numbers = device_list(numbered, error);
    for (guint i = 0; has_numbers && i < numbered->len; i++) {
        printf("%u  ", i);
        print_device(stdout, &g_array_index(numbered, struct device_info, i));
    }
    for (guint i = 0; i < opencl->len; i++) {
        printf("-  ");
        print_device(stdout, &g_array_index(opencl, struct device_info, i));
    }
    if (has_numbers)
        return EXIT_PASSED;
    g_prefix_error(error,
                   "the devices have no numbers while the GPU driver fails (--device cpu needs none): ");
    return EXIT_BROKEN;
}
