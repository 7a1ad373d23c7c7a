#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/format/format.h"

namespace quantlens {

/// A weight is `scale · level + offset`.
struct LevelFit {
    float scale = 0;
    float offset = 0;
};

/// The levels that a format's codes stand for, and the least-squares fit of one group of weights to them.
/// A group is a multiple of four weights, small enough that their squares do not overflow.
class LevelFitter {
public:
    explicit LevelFitter(const Format& format);

    [[nodiscard]] float highestLevel() const { return highest_; }

    /// The scale may be negative, so that the largest weight can take the longer side of lopsided levels.
    [[nodiscard]] LevelFit fitScale(std::span<const float> group) const;
    /// For levels that start at zero.
    [[nodiscard]] LevelFit fitScaleAndOffset(std::span<const float> group, bool allowPositiveOffset) const;

    /// With each weight at its nearest level.
    [[nodiscard]] float squaredError(std::span<const float> group, LevelFit fit) const;
    /// The stored code of each weight's nearest level.
    void chooseCodes(std::span<const float> group, LevelFit fit, std::uint8_t* codes) const;

private:
    struct Sums;
    static constexpr int kLevelCount = 256;

    template <class Visit>
    void forEachNearest(std::span<const float> group, LevelFit fit, const Visit& visit) const;
    [[nodiscard]] Sums sumsFor(std::span<const float> group, LevelFit fit) const;

    float lowest_ = 0;
    float highest_ = 0;
    bool consecutive_ = true;
    std::array<std::uint8_t, kLevelCount> codeOfLevel_{};  ///< From the lowest level up.
    /// For levels with gaps: the nearest one to each half step from the lowest. Midpoints fall on half steps.
    std::array<std::int8_t, std::size_t{2} * kLevelCount> nearestToHalfStep_{};
};

}  // namespace quantlens
