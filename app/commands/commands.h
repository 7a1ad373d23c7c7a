#pragma once

namespace quantlens {

int runCommand(int argc, char** argv);

}  // namespace quantlens
