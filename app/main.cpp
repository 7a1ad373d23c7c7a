#include <sys/resource.h>

#include <iostream>
#include <string>
#include <vector>

#include "app/commands/commands.h"
#include "app/window_main.h"

int main(int argc, char** argv) {
    // Each shard stays open, and some models have more than the usual soft limit of 1024.
    if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &files);
    }
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (quantlens::isCommand(arguments)) {
        return quantlens::runCommand(arguments, std::cout, std::cerr);
    }
    return quantlens::runWindow(argc, argv);
}
