#pragma once

#include <QJsonObject>

#include "core/analysis/activation.h"
#include "core/analysis/run.h"
#include "core/format/table.h"
#include "widgets/grids/block_grids.h"

namespace quantlens {

enum class LessonValues : std::uint8_t { Gaussian, Zeros, SmallIntegers };
enum class LessonInput : std::uint8_t { Gaussian, Ones, OneHot, Ramp, Outliers };

inline constexpr int kMostLessonOutputs = 2048;
inline constexpr int kMostLessonBlocks = 128;

/// A generated weight. Its width is in blocks, so that it stays valid when the format changes.
struct LessonWeight {
    const Format* format = &formatNamed("Q8_0");
    std::int64_t out = 6;
    std::int64_t blocks = 4;
    LessonValues values = LessonValues::Gaussian;

    [[nodiscard]] Shape shape() const { return {out, blocks * format->blockSize}; }

    friend bool operator==(const LessonWeight&, const LessonWeight&) = default;
};

/// All that a step of a lesson sets in the window.
struct LessonSetup {
    LessonWeight weight;
    LessonInput input = LessonInput::Gaussian;
    /// For its rank, rows and stride.
    ActivationSpec activation{.rows = 4};
    RunSettings settings;
    /// If not zero, the bytes are moved to input-block-major order this often, each time as if they were canonical.
    std::int64_t relayouts = 0;

    GridColoring coloring = GridColoring::InputBlock;
    GridWrap wrap = GridWrap::AsStored;
    BlockOrder rightOrder = BlockOrder::InputBlockMajor;
    BlockIndex block;
    std::optional<int> element;

    /// Applies the keys of a lesson's "set". Throws an Error that names the key at fault, and what it takes.
    void change(const QJsonObject& changes);

    /// `block` and `element`, moved inside the weight if it has become too small for them.
    [[nodiscard]] BlockIndex selectedBlock() const;
    [[nodiscard]] int selectedElement() const;
};

/// Throws an Error that lists `known` if the object has any other key.
void checkLessonKeys(const QJsonObject& object, std::span<const std::string_view> known);

}  // namespace quantlens
