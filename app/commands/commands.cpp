#include "app/commands/commands.h"

#include <fmt/format.h>

#include "core/dispatch/registry.h"

namespace quantlens {

int runCommand(int /*argc*/, char** /*argv*/) {
    for (const Kernel* kernel : Registry::standard().kernels()) {
        fmt::print("{}\n", kernel->name);
    }
    return 0;
}

}  // namespace quantlens
