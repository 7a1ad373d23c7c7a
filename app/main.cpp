#include <iostream>
#include <string>
#include <vector>

#include "app/commands/commands.h"
#include "app/window_main.h"

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (quantlens::isCommand(arguments)) {
        return quantlens::runCommand(arguments, std::cout, std::cerr);
    }
    return quantlens::runWindow(argc, argv);
}
