#include "core/io/sample_model.h"

#include <random>

#include "core/format/table.h"
#include "core/io/quantize.h"

namespace quantlens {
namespace {

/// The standard fixes mt19937's numbers but not its distributions', so those are made here.
class SampleNoise {
public:
    /// Close to a standard normal: the sum of four random bytes, centred and scaled.
    float normal() {
        const auto bits = static_cast<std::uint32_t>(engine_());
        const auto sum = (bits & 255U) + (bits >> 8U & 255U) + (bits >> 16U & 255U) + (bits >> 24U);
        return (static_cast<float>(sum) - 510.0F) / 147.8F;
    }
    /// Near one, with a long tail upward.
    float gain(float spread) {
        const float root = 1.0F + spread * normal();
        return 0.1F + root * root;
    }
    bool oneIn(unsigned count) { return engine_() % count == 0; }

private:
    std::mt19937 engine_{7};  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed): it must repeat
};

/// Trained weights are small and heavy-tailed. Their size varies by output row and by input, and a few inputs stand
/// out.
std::vector<float> trainedLookingWeights(const Shape& shape, SampleNoise& noise) {
    std::vector<float> inputGains(shape.columns());
    for (float& gain : inputGains) {
        gain = noise.gain(0.1F) * (noise.oneIn(400) ? 3.0F : 1.0F);
    }
    std::vector<float> weights;
    weights.reserve(shape.elementCount());
    for (std::int64_t row = 0; row < shape.rows(); ++row) {
        const float rowScale = 0.02F * noise.gain(0.2F);
        for (const float gain : inputGains) {
            const float value = noise.normal();
            weights.push_back(rowScale * gain * value * (0.85F + 0.05F * value * value));
        }
    }
    return weights;
}

Model generateSampleModel() {
    struct Recipe {
        const char* name;
        std::string_view format;
        Shape shape;
    };
    const std::vector<Recipe> recipes{
        {"blk.0.attn_q.weight", "Q4_K", {32, 1536}},     {"blk.0.attn_k.weight", "Q8_0", {48, 256}},
        {"blk.0.attn_v.weight", "Q6_K", {20, 768}},      {"blk.0.attn_output.weight", "Q5_K", {20, 1024}},
        {"blk.0.ffn_gate.weight", "Q5_0", {40, 160}},    {"blk.0.ffn_up.weight", "Q5_1", {40, 160}},
        {"blk.0.ffn_down.weight", "Q4_0", {96, 768}},    {"blk.1.attn_q.weight", "Q2_K", {16, 768}},
        {"blk.1.attn_k.weight", "IQ4_NL", {24, 160}},    {"blk.1.attn_v.weight", "TQ2_0", {16, 768}},
        {"blk.1.attn_output.weight", "BF16", {40, 256}}, {"blk.1.ffn_up_exps.weight", "MXFP4", {4, 24, 160}},
        {"token_embd.weight", "F16", {64, 256}},         {"output.weight", "F32", {48, 768}},
    };
    SampleNoise noise;
    std::vector<NamedTensor> tensors;
    for (const auto& [name, format, shape] : recipes) {
        const std::vector<float> weights = trainedLookingWeights(shape, noise);
        // One thread, since starting more would take longer than these few blocks do.
        tensors.push_back({name, quantize(TensorView::borrow(weights, shape), formatNamed(format), {.threads = 1})});
    }
    return Model::inMemory("Sample model", tensors,
                           {{"general.name", "string", "Sample model"},
                            {"general.description", "string", "Generated weights that look trained"}});
}

}  // namespace

const Model& sampleModel() {
    static const Model model = generateSampleModel();
    return model;
}

}  // namespace quantlens
