#include "include/conform_host.h"

int main(int argc, char **argv) {
    return conform_main(argc, argv, NULL);
}
