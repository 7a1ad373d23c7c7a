#pragma once

#include <nlohmann/json.hpp>

#include <sstream>
#include <string>
#include <vector>

#include "app/commands/commands.h"

namespace quantlens::test {

struct CommandResult {
    int status = 0;
    std::string output;
    std::string errors;

    [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(output); }
    [[nodiscard]] bool prints(std::string_view text) const { return output.find(text) != std::string::npos; }
    /// Whether it could not run, and said this on standard error.
    [[nodiscard]] bool refusesWith(std::string_view text) const {
        return status == kExitCannotRun && errors.find(text) != std::string::npos;
    }
};

/// Runs a command in this process, as in `run({"list", path, "--json"})`.
inline CommandResult run(const std::vector<std::string>& arguments) {
    std::ostringstream output;
    std::ostringstream errors;
    const int status = runCommand(arguments, output, errors);
    return {status, output.str(), errors.str()};
}

}  // namespace quantlens::test
