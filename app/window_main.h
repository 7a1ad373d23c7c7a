#pragma once

namespace quantlens {

/// Runs `quantlens [FILE] [--tensor NAME] [--lesson ID] [--screenshot OUT.png]`, and returns its exit status.
int runWindow(int& argc, char** argv);

}  // namespace quantlens
