#pragma once

#include <cstdint>

/// What a header may declare. Each is checked before anything of that size is read or allocated.
namespace quantlens {

/// Over all shards. The largest published models have about 200,000.
inline constexpr std::int64_t kMaxTensors = 500'000;
inline constexpr std::int64_t kMaxShards = 65'535;
inline constexpr std::int64_t kMaxMetadataKeys = 65'536;
inline constexpr std::int64_t kMaxTensorNameBytes = 1024;
/// The GGUF specification's.
inline constexpr std::int64_t kMaxKeyBytes = 65'535;
/// Of all the keys of a GGUF file together, and again of all its tensor names.
inline constexpr std::int64_t kMaxTotalNameBytes = std::int64_t{64} << 20;
/// Of GGUF arrays, and of JSON.
inline constexpr int kMaxNesting = 16;
/// This bounds every string and array in it too.
inline constexpr std::int64_t kMaxGgufHeaderBytes = std::int64_t{1} << 30;
/// The safetensors library's. It holds for the index too.
inline constexpr std::int64_t kMaxJsonBytes = 100'000'000;
inline constexpr std::int64_t kMaxNpyHeaderBytes = 65'535;
/// Far past any file, and low enough that sums of offsets and sizes cannot overflow.
inline constexpr std::int64_t kMaxOffset = std::int64_t{1} << 60;
/// A longer metadata string is shown cut. It has room for a chat template, and not for a whole embedded tokenizer.
inline constexpr std::int64_t kShownStringBytes = 16'384;

}  // namespace quantlens
