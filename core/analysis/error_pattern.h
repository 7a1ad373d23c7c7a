#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/ground_truth.h"

namespace quantlens {

/// Which of the indices are marked, such as "all 4 rows", "columns 3, 32–47" or "columns 1, 5, 9, … (12 of 48, with
/// period 4: column mod 4 is 1)".
std::string describeMarked(const std::vector<bool>& marked, std::string_view noun);

/// Where the diverged cells lie and what they hold, a sentence each. Empty if there are none.
std::vector<std::string> describeErrorPattern(const Product& expected, std::span<const float> output,
                                              Arithmetic arithmetic);

}  // namespace quantlens
