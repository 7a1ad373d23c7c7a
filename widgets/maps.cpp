#include "widgets/maps.h"

#include <cmath>

#include "widgets/base/text.h"

namespace quantlens {
namespace {

class DivergenceSource : public CellSource {
public:
    DivergenceSource(std::shared_ptr<const GroundTruth> truth, const Run& run)
        : CellSource(
              {truth->rows, truth->columns, CellScale::Excess, 0, "activation row", "output", "error ÷ tolerance"}),
          truth_(std::move(truth)),
          output_(run.output),
          observed_(output_.floats()),
          tolerances_(truth_->tolerances(run.verdict.arithmetic)) {}

    void read(Cell first, std::span<float> values) const override {
        std::int64_t index = truth_->indexOf(first);
        for (float& value : values) {
            const float observed = observed_[index];
            value =
                std::isfinite(observed) ? errorRatio(truth_->values[index], tolerances_[index], observed) : observed;
            if (std::isnan(truth_->values[index++])) {
                value = NAN;
            }
        }
    }

    [[nodiscard]] QString label(Cell cell) const override {
        const float ratio = ratioAt(cell);
        if (!std::isfinite(ratio)) {
            return numberText(ratio);
        }
        return ratio > 1 ? "✗" : "·";
    }

    [[nodiscard]] QString describe(Cell cell) const override {
        const std::int64_t index = truth_->indexOf(cell);
        const float ratio = ratioAt(cell);
        return QString("%1 %2 · kernel %3 · truth %4 · %5 × tolerance")
            .arg(ratio <= 1 ? "✓" : "✗", pairText(cell.row, cell.column), numberText(observed_[index], 6),
                 numberText(truth_->values[index], 6), numberText(ratio, 2));
    }

private:
    [[nodiscard]] float ratioAt(Cell cell) const {
        float ratio = 0;
        read(cell, {&ratio, 1});
        return ratio;
    }

    std::shared_ptr<const GroundTruth> truth_;
    TensorView output_;
    std::span<const float> observed_;
    std::span<const float> tolerances_;
};

class QuantizationErrorSource : public CellSource {
public:
    QuantizationErrorSource(const TensorView& original, TensorView quantized)
        : CellSource({original.rows(), original.columns(), CellScale::Magnitude, 0, "output row", "input", "|error|"}),
          original_(original),
          quantized_(std::move(quantized)) {}

    void read(Cell first, std::span<float> values) const override {
        std::vector<float> before(values.size());
        original_.decodeRow(first.row, before, first.column);
        quantized_.decodeRow(first.row, values, first.column);
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] -= before[i];
        }
    }

    [[nodiscard]] QString label(Cell cell) const override {
        return numberText(weightAt(quantized_, cell) - weightAt(original_, cell), 2);
    }

    [[nodiscard]] QString describe(Cell cell) const override {
        return QString("Weight %1 · was %2 · now %3 · error %4")
            .arg(pairText(cell.row, cell.column), numberText(weightAt(original_, cell)),
                 numberText(weightAt(quantized_, cell)), label(cell));
    }

private:
    static float weightAt(const TensorView& weight, Cell cell) {
        float value = 0;
        weight.decodeRow(cell.row, {&value, 1}, cell.column);
        return value;
    }

    TensorView original_;
    TensorView quantized_;
};

}  // namespace

DivergenceMap::DivergenceMap(QWidget* parent)
    : CellCanvas(tr("Divergence map"), tr("Run a matmul to see which outputs differ from ground truth."), parent) {}

void DivergenceMap::setRun(std::shared_ptr<const GroundTruth> truth, const Run& run) {
    const bool fits = truth && std::ssize(run.output.floats()) == truth->cellCount();
    setSource(fits ? std::make_shared<DivergenceSource>(std::move(truth), run) : nullptr);
}

QuantizationErrorMap::QuantizationErrorMap(QWidget* parent)
    : CellCanvas(tr("Quantization error map"), tr("Quantize a weight to see how far each of its values moves."),
                 parent) {}

void QuantizationErrorMap::setWeights(const TensorView& original, const TensorView& quantized) {
    setSource(std::make_shared<QuantizationErrorSource>(original, quantized));
}

}  // namespace quantlens
