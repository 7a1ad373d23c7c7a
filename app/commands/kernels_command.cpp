#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/invocation.h"
#include "core/dispatch/registry.h"

namespace quantlens {

int kernelsCommand(Invocation& call) {
    call.parse();
    const std::vector<const Kernel*>& kernels = Registry::standard().kernels();
    if (call.wantsJson()) {
        Json rows = Json::array();
        for (const Kernel* kernel : kernels) {
            rows.push_back({{"name", kernel->name},
                            {"provider", kernel->provider},
                            {"format", kernel->format().name},
                            {"order", nameOf(kernel->order())},
                            {"precision", nameOf(kernel->precision())},
                            {"available", kernel->available},
                            {"arithmetic", nameOf(kernel->arithmetic)},
                            {"features", kernel->features}});
        }
        call.printJson({{"kernels", std::move(rows)}});
        return kExitAgrees;
    }
    std::vector<std::vector<std::string>> rows{{"KERNEL", "PRECISION", "RUNS HERE", "NEEDS"}};
    for (const Kernel* kernel : kernels) {
        rows.push_back({kernel->name, std::string(nameOf(kernel->precision())), kernel->available ? "yes" : "no",
                        kernel->features});
    }
    call.printTable(rows, "llll");
    return kExitAgrees;
}

}  // namespace quantlens
