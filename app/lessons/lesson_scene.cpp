#include "app/lessons/lesson_scene.h"

#include <fmt/format.h>

#include "core/dispatch/matmul.h"
#include "core/format/encode.h"
#include "core/format/fields.h"

namespace quantlens {
namespace {

/// Whole numbers from −4 to 4, as in SKaiNET's report of a relayout for a missing kernel, so that its figures recur.
std::vector<std::int8_t> smallIntegers(std::int64_t count) {
    std::vector<std::int8_t> values(count);
    std::uint32_t state = 7;
    for (std::int8_t& value : values) {
        state = state * 1103515245U + 12345U;
        value = static_cast<std::int8_t>(static_cast<int>((state >> 16U) % 9) - 4);
    }
    return values;
}

/// Under a scale of 1, as people write test blocks by hand. An encoder would stretch them over the codes' range.
void writeAsCodes(const Format& format, std::span<const float> values, std::byte* blocks) {
    constexpr std::uint64_t kHalfOne = 0x3C00;
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        const Field& code = format.field(Role::Code);
        std::byte* block = blocks + format.bytesFor(i);
        writeItem(format.field(Role::Scale), 0, kHalfOne, block);
        writeItem(code, static_cast<int>(i % format.blockSize), static_cast<int>(values[i]) - code.bias, block);
    }
}

bool holdsSmallIntegersAsCodes(const Format& format) {
    const Field& code = format.field(Role::Code);
    return format.levels.empty() && !format.has(Role::Minimum) && !format.has(Role::SubScale) && code.width() >= 4;
}

WeightPtr generateLessonWeight(const LessonWeight& spec, Progress& progress) {
    const Format& format = *spec.format;
    const Shape shape = spec.shape();
    const bool integral = spec.values == LessonValues::SmallIntegers;
    const std::vector<std::int8_t> integers = smallIntegers(integral ? shape.elementCount() : 0);
    const HeapBytes heap = Bytes::allocate(format.bytesFor(shape.elementCount()));
    std::ranges::fill(heap.writable, std::byte{0});
    parallelFor(spec.out, {.progress = &progress}, [&](std::int64_t row) {
        std::vector<float> values(shape.columns());
        if (integral) {
            std::copy_n(&integers[row * shape.columns()], values.size(), values.begin());
        } else if (spec.values == LessonValues::Gaussian) {
            // Far from the activation's seed, so that no row of the weight is a row of the activation.
            fillGaussian(values, 1000 + row);
        }
        std::byte* blocks = &heap.writable[format.bytesFor(row * shape.columns())];
        if (integral && holdsSmallIntegersAsCodes(format)) {
            writeAsCodes(format, values, blocks);
        } else {
            encodeBlocks(format, values, blocks);
        }
    });
    return weightInMemory("the lesson", "lesson.weight", TensorView(heap.bytes, format, shape));
}

ActivationSpec lessonActivation(const LessonSetup& setup) {
    ActivationSpec spec = setup.activation;
    if (setup.input == LessonInput::Ones || setup.input == LessonInput::OneHot) {
        spec.kind = setup.input == LessonInput::Ones ? ActivationKind::Ones : ActivationKind::OneHot;
    } else if (setup.input != LessonInput::Gaussian) {
        const TensorView gaussian = makeActivation(spec, setup.weight.shape());
        std::vector<float> values = gaussian.decode();
        for (std::int64_t i = 0; i < std::ssize(values); ++i) {
            const std::int64_t input = i % gaussian.columns();
            const float outlier = values[i] * (input % 97 == 5 ? 50.0F : 1.0F);
            values[i] = setup.input == LessonInput::Ramp ? static_cast<float>(input % 13) / 16 : outlier;
        }
        spec.kind = ActivationKind::Given;
        spec.given = TensorView::copyOf(values, gaussian.shape());
    }
    return spec;
}

/// No view can misstate its order, so each relayout's bytes get a new view that calls them canonical.
RunRecord recordRelayouts(const Operands& operands, std::int64_t relayouts, Progress& progress) {
    TensorView weight = operands.weight->view;
    for (std::int64_t done = 0; done < relayouts; ++done) {
        weight =
            TensorView(weight.storage().bytes(), weight.format(), weight.shape()).prepack(BlockOrder::InputBlockMajor);
    }
    Trace trace;
    const TensorView output = matmul(operands.truth->x, weight, {.trace = &trace, .progress = &progress});
    RunRecord record = recordOutput(operands, output, "y.npy", progress);
    record.run.name = fmt::format("{} after {} relayout{}", trace.kernelName(), relayouts, relayouts == 1 ? "" : "s");
    return record;
}

LessonRun runLessonSetup(const LessonSetup& setup, const WeightPtr& weight, Progress& progress) {
    Operands operands{weight ? weight : generateLessonWeight(setup.weight, progress), lessonActivation(setup)};
    operands.complete(progress);
    return {setup,
            setup.relayouts > 0 ? recordRelayouts(operands, setup.relayouts, progress)
                                : recordRun(operands, setup.settings, progress),
            {.progress = &progress}};
}

}  // namespace

const StepCosts& LessonRun::costs() const {
    if (!measuredCosts) {
        measuredCosts = measureStepCosts(truth().x, truth().weight, parallelism.progress);
    }
    return *measuredCosts;
}

LessonScene stageStep(const LessonStep& step, const LessonSetup& setup, const WeightPtr& weight, Progress& progress) {
    const LessonRun own = runLessonSetup(setup, weight, progress);
    LessonScene scene{setup, own.record};
    std::optional<LessonRun> beside;
    if (step.beside) {
        LessonSetup other = setup;
        other.change(*step.beside);
        beside = runLessonSetup(other, other.weight == setup.weight ? own.record.weight : nullptr, progress);
        scene.beside = beside->record;
    }
    for (const QString& name : step.factNames()) {
        scene.facts[name] = factOf(name, beside && name.startsWith(kBesidePrefix) ? *beside : own);
    }
    if (step.exhibit == LessonExhibit::StepCosts) {
        scene.costs = own.costs();
    }
    return scene;
}

}  // namespace quantlens
