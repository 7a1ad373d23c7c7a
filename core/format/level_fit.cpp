#include "core/format/level_fit.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/format/item_values.h"

namespace quantlens {
namespace {

// Explicit lanes fix the order of the sums, so the same weights give the same blocks on every machine.
using FitLanes = float __attribute__((vector_size(16)));
constexpr int kFitLanes = 4;

float sumOfLanes(FitLanes lanes) {
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

/// How far past the last level a trial puts the extreme weight, in level spacings. Zero comes first and wins ties,
/// which keeps weights that are already on the levels.
constexpr std::array kOvershoots{0.0F, -0.25F, 0.25F, -0.5F, 0.5F, -0.75F, 0.75F, -1.0F, 1.0F};

}  // namespace

struct LevelFitter::Sums {
    float level;
    float levelSquared;
    float product;
};

LevelFitter::LevelFitter(const Format& format) {
    const Field& code = format.field(Role::Code);
    const int width = code.width();
    const int count = code.encoding == Encoding::Base3 ? 3 : 1 << width;
    std::array<int, kLevelCount> storage{};
    const std::span levels = std::span(storage).first(count);
    for (int stored = 0; stored < count; ++stored) {
        const int value = integerValue(code, width, stored);
        levels[stored] = format.levels.empty() ? value : static_cast<int>(format.levels[value]);
    }
    auto [lowest, highest] = std::ranges::minmax(levels);
    // ggml never writes −128, or +2 in a ternary format, and other engines' kernels count on that.
    if (lowest < 0) {
        highest = std::min(highest, -lowest);
        lowest = std::max(lowest, -127);
    }
    lowest_ = static_cast<float>(lowest);
    highest_ = static_cast<float>(highest);
    for (int stored = count - 1; stored >= 0; --stored) {
        if (levels[stored] >= lowest) {
            codeOfLevel_[levels[stored] - lowest] = static_cast<std::uint8_t>(stored);
        }
    }
    consecutive_ = format.levels.empty() && code.multiplier == 1;
    if (consecutive_) {
        return;
    }
    std::ranges::sort(levels);
    for (int halfStep = 0, nearest = 0; halfStep <= 2 * (highest - lowest); ++halfStep) {
        while (nearest + 1 < count && 2 * lowest + halfStep >= levels[nearest] + levels[nearest + 1]) {
            ++nearest;
        }
        nearestToHalfStep_[halfStep] = static_cast<std::int8_t>(levels[nearest]);
    }
}

template <class Visit>
void LevelFitter::forEachNearest(std::span<const float> group, LevelFit fit, const Visit& visit) const {
    const float inverse = std::abs(fit.scale) < std::numeric_limits<float>::min() ? 0.0F : 1 / fit.scale;
    const FitLanes lowest = FitLanes{} + lowest_;
    const FitLanes highest = FitLanes{} + highest_;
    for (std::size_t first = 0; first < group.size(); first += kFitLanes) {
        FitLanes weights;
        std::memcpy(&weights, &group[first], sizeof(weights));
        FitLanes levels = (weights - fit.offset) * inverse;
        levels = levels > lowest ? levels : lowest;
        levels = levels < highest ? levels : highest;
        if (consecutive_) {
            constexpr float kNoFraction = 0x1.8p23F;  // Floats of this size are a whole unit apart.
            levels = (levels + kNoFraction) - kNoFraction;
        } else {
            const FitLanes halfSteps = (levels - lowest) * 2;
            const auto nearest = [&](int lane) -> float {
                return nearestToHalfStep_[static_cast<int>(halfSteps[lane])];
            };
            levels = FitLanes{nearest(0), nearest(1), nearest(2), nearest(3)};
        }
        visit(weights, levels);
    }
}

LevelFitter::Sums LevelFitter::sumsFor(std::span<const float> group, LevelFit fit) const {
    FitLanes level{};
    FitLanes levelSquared{};
    FitLanes product{};
    forEachNearest(group, fit, [&](FitLanes weights, FitLanes levels) {
        level += levels;
        levelSquared += levels * levels;
        product += (weights - fit.offset) * levels;
    });
    return {sumOfLanes(level), sumOfLanes(levelSquared), sumOfLanes(product)};
}

float LevelFitter::squaredError(std::span<const float> group, LevelFit fit) const {
    FitLanes total{};
    forEachNearest(group, fit, [&](FitLanes weights, FitLanes levels) {
        const FitLanes error = levels * fit.scale + fit.offset - weights;
        total += error * error;
    });
    return sumOfLanes(total);
}

void LevelFitter::chooseCodes(std::span<const float> group, LevelFit fit, std::uint8_t* codes) const {
    forEachNearest(group, fit, [&](FitLanes, FitLanes levels) {
        for (int lane = 0; lane < kFitLanes; ++lane) {
            *codes++ = codeOfLevel_[static_cast<int>(levels[lane] - lowest_)];
        }
    });
}

LevelFit LevelFitter::fitScale(std::span<const float> group) const {
    const auto [least, most] = std::ranges::minmax(group);
    const float peak = most >= -least ? most : least;
    const float spacing = consecutive_ ? 1 : (highest_ - lowest_) / 32;
    LevelFit best;
    double mostExplained = 0;
    const auto tryPeakAt = [&](float level) {
        const Sums sums = sumsFor(group, {level == 0 ? 0 : peak / level});
        const double explained = static_cast<double>(sums.product) * sums.product;
        if (explained > mostExplained * sums.levelSquared) {
            mostExplained = explained / sums.levelSquared;
            best.scale = sums.product / sums.levelSquared;
        }
    };
    for (const float overshoot : kOvershoots) {
        if (lowest_ == -highest_) {
            tryPeakAt(std::copysign(highest_ + overshoot * spacing, peak));
            continue;
        }
        tryPeakAt(lowest_ - overshoot * spacing);
        if (!consecutive_) {
            tryPeakAt(highest_ + overshoot * spacing);
        }
    }
    return best;
}

LevelFit LevelFitter::fitScaleAndOffset(std::span<const float> group, bool allowPositiveOffset) const {
    auto [least, most] = std::ranges::minmax(group);
    least = allowPositiveOffset ? least : std::min(least, 0.0F);
    const auto count = static_cast<double>(group.size());
    double total = 0;
    for (const float weight : group) {
        total += weight;
    }
    LevelFit best{(most - least) / highest_, least};
    float leastError = squaredError(group, best);
    for (const float overshoot : kOvershoots) {
        // Choose levels with a trial range, then regress the weights on those levels.
        const float scale = (most - least) / (highest_ + overshoot);
        const LevelFit trial{scale, least + scale * overshoot / 2};
        const Sums sums = sumsFor(group, trial);
        const double determinant = count * sums.levelSquared - static_cast<double>(sums.level) * sums.level;
        if (determinant <= 0) {
            continue;
        }
        const double slope = (count * sums.product - sums.level * (total - count * trial.offset)) / determinant;
        LevelFit fit{static_cast<float>(slope), static_cast<float>((total - slope * sums.level) / count)};
        if (fit.offset > 0 && !allowPositiveOffset) {
            fit = {(sums.product + trial.offset * sums.level) / sums.levelSquared, 0};
        }
        if (const float error = squaredError(group, fit); error < leastError) {
            leastError = error;
            best = fit;
        }
    }
    return best;
}

}  // namespace quantlens
