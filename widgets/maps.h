#pragma once

#include "core/analysis/run.h"
#include "widgets/canvas/cell_canvas.h"

namespace quantlens {

/// The M × N outputs of a run, each coloured by its error as a multiple of its own tolerance.
class DivergenceMap : public CellCanvas {
    Q_OBJECT

public:
    explicit DivergenceMap(QWidget* parent = nullptr);

    /// It keeps the truth and the run's output. A null truth empties the map.
    void setRun(std::shared_ptr<const GroundTruth> truth, const Run& run);
    void clear() { setSource(nullptr); }
};

/// The N × K weights, each coloured by how far quantization moved it.
class QuantizationErrorMap : public CellCanvas {
    Q_OBJECT

public:
    explicit QuantizationErrorMap(QWidget* parent = nullptr);

    /// The two have the same shape.
    void setWeights(const TensorView& original, const TensorView& quantized);
    void clear() { setSource(nullptr); }
};

}  // namespace quantlens
