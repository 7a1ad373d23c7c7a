#pragma once

#include <iosfwd>
#include <span>
#include <string>

namespace quantlens {

class Invocation;

inline constexpr int kExitAgrees = 0;
/// A divergence, or an unhealthy tensor.
inline constexpr int kExitFinding = 1;
inline constexpr int kExitCannotRun = 2;

/// Whether these arguments, which leave out the program's name, are for `runCommand` and not for the window.
bool isCommand(std::span<const std::string> arguments);

/// Runs a command with no display, and returns its exit status. What it throws becomes a message on `errors`.
int runCommand(std::span<const std::string> arguments, std::ostream& output, std::ostream& errors);

// One file each, and one row in the table in commands.cpp.
int listCommand(Invocation& call);
int decodeCommand(Invocation& call);
int matmulCommand(Invocation& call);
int compareCommand(Invocation& call);
int checkCommand(Invocation& call);
int quantizeCommand(Invocation& call);
int auditCommand(Invocation& call);
int kernelsCommand(Invocation& call);
int lessonsCommand(Invocation& call);
int benchCommand(Invocation& call);

}  // namespace quantlens
