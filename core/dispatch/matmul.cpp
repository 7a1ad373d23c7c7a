#include "core/dispatch/matmul.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "core/dispatch/adapters.h"
#include "core/dispatch/bridge.h"
#include "core/dispatch/selection.h"
#include "core/format/table.h"
#include "core/kernels/reference.h"

namespace quantlens {
namespace {

DispatchMode modeInUse(const MatmulOptions& options) {
    if (options.mode) {
        return *options.mode;
    }
    const char* setting = std::getenv("QUANTLENS_DISPATCH_REGISTRY");
    return setting != nullptr && std::string_view(setting) == "false" ? DispatchMode::PerElement
                                                                      : DispatchMode::Registry;
}

const Kernel* kernelForCall(const TensorView& weight, std::int64_t rows, const MatmulOptions& options) {
    const bool mayRelayout =
        options.prepackWeights && weight.order() == BlockOrder::Canonical && weight.format().isPacked();
    if (!obstacleToAddressing(weight).empty()) {
        return nullptr;
    }
    const Kernel* relaidOut =
        mayRelayout ? selectKernel(weight.format(), BlockOrder::InputBlockMajor, rows, options) : nullptr;
    return relaidOut != nullptr ? relaidOut : selectKernel(weight.format(), weight.order(), rows, options);
}

void runThroughBridge(const Kernel& kernel, const TensorView& x, const TensorView& weight, std::span<float> y,
                      const Adapters& adapters) {
    KernelCall call{.y = y.data(), .rows = x.rows(), .out = weight.rows(), .in = weight.columns()};
    const float* dense = adapters.denseActivation(x);
    const TensorView addressable = adapters.addressableWeight(weight, kernel.order());
    const std::optional<WeightBlocks> blocks = addressWeight(kernel, addressable);
    if (!blocks) {
        throw std::logic_error("the dispatcher chose a kernel that cannot address its weight");
    }
    call.weight = *blocks;
    call.x = adapters.roundedActivation(kernel, dense, call.rows, call.in);
    if (kernel.external) {
        kernel.external(addressable, call, threadCount(adapters.parallelism.threads));
    } else {
        runKernel(kernel, call, adapters.parallelism);
    }
}

void fallBack(const TensorView& x, const TensorView& weight, std::span<float> y, const MatmulOptions& options) {
    // The explanation is made of strings, so it is made only for someone who will read it.
    if (options.strict || options.trace != nullptr) {
        Fallback fallback = explainFallback(weight, x.rows(), options);
        if (options.strict) {
            throw Error(fmt::format("strict mode forbids the reference kernel: {}{}{}", fallback.reason,
                                    fallback.remedy.advice.empty() ? "" : "; ", fallback.remedy.advice));
        }
        options.trace->fallback = std::move(fallback);
    }
    referenceMatmul(x, weight, y, options.parallelism());
}

bool isSameMatrix(const TensorView& a, const TensorView& b) {
    return a.storage().bytes().isSameAs(b.storage().bytes()) && &a.format() == &b.format() && a.order() == b.order() &&
           a.storage().grid() == b.storage().grid() && a.shape() == b.shape() && a.offset() == b.offset() &&
           a.stride(0) == b.stride(0) && a.stride(1) == b.stride(1);
}

bool overlaps(const TensorView& operand, std::span<const std::byte> memory) {
    const std::span<const std::byte> floats = std::as_bytes(operand.floats());
    const Bytes& bytes = operand.storage().bytes();
    const std::byte* begin = floats.empty() ? bytes.data() : floats.data();
    const std::int64_t size = floats.empty() ? bytes.size() : std::ssize(floats);
    return begin != nullptr && std::less()(begin, memory.data() + memory.size()) &&
           std::less()(memory.data(), begin + size);
}

/// The order to relayout to, which is the weight's own if no kernel gains from another.
BlockOrder bestOrderFor(const TensorView& weight, std::int64_t rows, const MatmulOptions& options) {
    const bool isStrided = OperandKey::of(weight).layout == LayoutClass::Strided;
    return isStrided ? weight.order() : fastestOrder(weight.format(), rows, options).value_or(weight.order());
}

}  // namespace

Shape matmulShape(const Shape& x, const Shape& weight) {
    if (weight.rank() != 2) {
        throw Error(fmt::format("a weight is a matrix [out, in], and this one is {}", weight.toString()));
    }
    if (x.rank() == 0 || x.columns() != weight.columns()) {
        throw Error(fmt::format("the activation {} does not fit the weight {}: its last dimension must be {}",
                                x.toString(), weight.toString(), weight.columns()));
    }
    return x.with(x.rank() - 1, weight.rows());
}

void matmul(const TensorView& x, const TensorView& weight, std::span<float> y, Scope& scope,
            const MatmulOptions& options) {
    const Shape shape = matmulShape(x.shape(), weight.shape());
    if (std::ssize(y) != shape.elementCount()) {
        throw Error(fmt::format("the result {} does not fit a buffer of {} values", shape.toString(), y.size()));
    }
    if (!y.empty() && (overlaps(x, std::as_bytes(y)) || overlaps(weight, std::as_bytes(y)))) {
        throw Error("the result buffer overlaps an operand");
    }
    Trace unread;
    Trace& trace = options.trace != nullptr ? *options.trace : unread;
    trace = Trace();
    trace.activation = {x.rows(), x.columns()};
    trace.key = {Operation::Matmul, OperandKey::of(x), OperandKey::of(weight)};

    if (modeInUse(options) == DispatchMode::PerElement) {
        trace.perElement = true;
        if (options.trace != nullptr) {
            trace.fallback = {"the registry is switched off",
                              {},
                              {.kind = Remedy::Kind::UseRegistry, .advice = "switch the registry on"}};
        }
        perElementMatmul(x, weight, y, options.parallelism());
        return;
    }
    trace.kernel = kernelForCall(weight, x.rows(), options);
    if (trace.kernel == nullptr) {
        fallBack(x, weight, y, options);
    } else if (!y.empty()) {
        runThroughBridge(*trace.kernel, x, weight, y, {scope, trace, options.parallelism()});
    }
}

TensorView matmul(const TensorView& x, const TensorView& weight, const MatmulOptions& options) {
    const Shape shape = matmulShape(x.shape(), weight.shape());
    const HeapBytes y = Bytes::allocate(float32Format().bytesFor(shape.elementCount()));
    Scope scope;
    matmul(x, weight, y.as<float>(), scope, options);
    return {y.bytes, float32Format(), shape};
}

TensorView prepackForMatmul(const TensorView& weight, const MatmulOptions& options) {
    // Such rows have the right order in name only. A relayout gives them bands of their own.
    const bool needsNewBands = cutsABand(weight) && fastestOrder(weight.format(), 1, options);
    const TensorView rows = needsNewBands ? weight.prepack(BlockOrder::Canonical, options.parallelism()) : weight;
    return rows.prepack(bestOrderFor(rows, 1, options), options.parallelism());
}

TensorView PrepackCache::get(const TensorView& weight, BlockOrder order, Parallelism parallelism) {
    for (const Entry& entry : entries_) {
        if (entry.prepacked.order() == order && isSameMatrix(entry.source, weight)) {
            return entry.prepacked;
        }
    }
    entries_.push_back({weight, weight.prepack(order, parallelism)});
    return entries_.back().prepacked;
}

void matmulWeightTransposed(const TensorView& x, const TensorView& weight, std::span<float> y, Scope& scope,
                            PrepackCache& cache, const MatmulOptions& options) {
    matmulShape(x.shape(), weight.shape());
    const bool needsNoOther = modeInUse(options) == DispatchMode::PerElement ||
                              selectKernel(weight.format(), weight.order(), x.rows(), options) != nullptr;
    const BlockOrder order = needsNoOther ? weight.order() : bestOrderFor(weight, x.rows(), options);
    matmul(x, order == weight.order() ? weight : cache.get(weight, order, options.parallelism()), y, scope, options);
}

std::vector<float> activationAsRounded(const Kernel& kernel, const TensorView& x) {
    std::vector<float> values = x.decode();
    if (kernel.rounding.round != nullptr && !values.empty()) {
        if (!kernel.available) {
            throw Error(fmt::format("this CPU lacks {}", kernel.features));
        }
        Scope scope;
        Trace trace;
        const void* rounded =
            Adapters{scope, trace, {}}.roundedActivation(kernel, values.data(), x.rows(), x.columns());
        kernel.rounding.restore(static_cast<const std::byte*>(rounded), x.rows(), x.columns(), values.data());
    }
    return values;
}

}  // namespace quantlens
