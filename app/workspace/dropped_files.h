#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "app/workspace/weight.h"

/// What dropped files are for, by their content and their shapes.
namespace quantlens {

enum class FileContent : std::uint8_t {
    Model,  ///< Or a file that is better explained by trying to open it as one.
    Npy,
    Library,
    Raw,
};

FileContent contentOf(const std::filesystem::path& path);

struct ComparisonFiles {
    /// Empty where the selected weight is meant.
    std::filesystem::path weight;
    std::filesystem::path input;
    std::filesystem::path output;
    /// Whether the shapes fit in this way and in no other.
    bool certain = false;
};

/// Tells apart two arrays for the selected weight, or three of which one is the weight.
ComparisonFiles sortArrays(std::vector<std::filesystem::path> arrays, const WeightPtr& selected);

}  // namespace quantlens
