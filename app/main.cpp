#include "app/commands/commands.h"

int main(int argc, char** argv) {
    return quantlens::runCommand(argc, argv);
}
