#include "cli/commands.h"
#include "devices/find.h"
#include "reports/terminal.h"

int command_devices(const struct options *options, GError **error) {
    (void)options;
    g_autoptr(GArray) all = g_array_new(false, true, sizeof(struct device_info));
    if (!device_list(all, error)) {
        g_prefix_error(error,
                       "the devices have no numbers while the GPU driver fails (--device cpu needs none): ");
        return EXIT_BROKEN;
    }
    for (guint i = 0; i < all->len; i++) {
        printf("%u  ", i);
        print_device(stdout, &g_array_index(all, struct device_info, i));
    }
    return EXIT_PASSED;
}
