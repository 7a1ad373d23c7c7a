#include "core/analysis/fault.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/multiplier.h"
#include "core/analysis/placement.h"
#include "core/dispatch/matmul.h"
#include "core/format/table.h"

namespace quantlens {

const Fault& faultNamed(std::string_view id) {
    std::vector<std::string_view> ids(allFaults().size());
    std::ranges::transform(allFaults(), ids.begin(), &Fault::id);
    return allFaults()[indexOfName(ids, id, "fault")];
}

std::string idsOf(const FaultSet& faults, std::string_view separator) {
    std::vector<std::string_view> ids(faults.size());
    std::ranges::transform(faults, ids.begin(), &Fault::id);
    return fmt::format("{}", fmt::join(ids, separator));
}

void checkFaults(const FaultSet& faults, const Format& format) {
    for (std::size_t i = 0; i < faults.size(); ++i) {
        const Fault& fault = *faults[i];
        if (!fault.appliesTo(format)) {
            std::vector<std::string_view> names;
            for (const Format* other : allFormats()) {
                if (fault.appliesTo(*other)) {
                    names.push_back(other->name);
                }
            }
            throw Error(fmt::format("the fault {} does not apply to {} weights, only to {}", fault.id, format.name,
                                    fmt::join(names, ", ")));
        }
        for (const Fault* earlier : std::span(faults).first(i)) {
            if (!fault.combinesWith(*earlier)) {
                throw Error(fmt::format("the faults {} and {} replace the same step of a kernel: choose one",
                                        earlier->id, fault.id));
            }
        }
    }
}

Explanation explain(const Fault& fault, const TensorView& weight) {
    const Format& format = weight.format();
    const Field codes = format.isPacked() ? format.field(Role::Code) : Field();
    const bool addsMinimum = format.minimumSign > 0;
    const auto filledIn = [&](std::string_view text) {
        return fmt::format(fmt::runtime(text), fmt::arg("format", format.name), fmt::arg("N", weight.rows()),
                           fmt::arg("K", weight.columns()), fmt::arg("S", format.blockSize),
                           fmt::arg("B", weight.columns() / format.blockSize), fmt::arg("bits", codes.width()),
                           fmt::arg("run", codes.slices[0].steps[0].count), fmt::arg("zero", -codes.bias),
                           fmt::arg("sign", addsMinimum ? "+" : "−"), fmt::arg("wrongSign", addsMinimum ? "−" : "+"));
    };
    return {filledIn(fault.did), filledIn(fault.should), filledIn(fault.hiddenBy)};
}

std::vector<float> replayFaults(const FaultSet& faults, const TensorView& x, const TensorView& weight,
                                Parallelism parallelism) {
    matmulShape(x.shape(), weight.shape());
    const Misreading misreading(weight.format(), faults);
    const Product product = Multiplier(x, parallelism).times(MisreadWeight(weight, misreading), parallelism);
    const Placement placement = Placement::injected(misreading.output, product.rows, product.columns);
    std::vector<float> output(product.cellCount());
    for (std::int64_t i = 0; i < product.cellCount(); ++i) {
        if (const std::optional<Cell> source = placement.sourceOf(i)) {
            output[i] = static_cast<float>(product.values[product.indexOf(*source)]);
        }
    }
    return output;
}

}  // namespace quantlens
