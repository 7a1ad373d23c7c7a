#pragma once

#include <string>
#include <vector>

#include "core/analysis/activation.h"
#include "core/analysis/run_settings.h"

/// The command lines that repeat what was done, quoted for a POSIX shell.
namespace quantlens {

/// A weight as the command line names it.
struct WeightSource {
    std::string file;
    std::string tensor;
    /// The format that a dense tensor was quantized to, if any.
    const Format* quantizedTo = nullptr;
    /// Any further arguments that say how to read the file.
    std::vector<std::string> readOptions{};
};

/// `quantlens matmul …`, with only the flags that differ from the defaults.
std::string matmulCommandLine(const WeightSource& weight, const ActivationSpec& activation,
                              const RunSettings& settings);

/// `quantlens compare …`.
std::string compareCommandLine(const WeightSource& weight, const ActivationSpec& activation,
                               const std::string& outputPath);

}  // namespace quantlens
