#include "app/lessons/lesson_scene.h"

#include <fmt/format.h>

#include "app/lessons/lesson_operands.h"
#include "core/dispatch/matmul.h"

namespace quantlens {
namespace {

/// No view can misstate its order, so each relayout's bytes get a new view that calls them canonical.
RunRecord recordRelayouts(const Operands& operands, std::int64_t relayouts, Progress& progress) {
    TensorView weight = operands.weight->view;
    for (std::int64_t done = 0; done < relayouts; ++done) {
        weight =
            TensorView(weight.storage().bytes(), weight.format(), weight.shape()).prepack(BlockOrder::InputBlockMajor);
    }
    Trace trace;
    const TensorView output = matmul(operands.truth->x, weight, {.trace = &trace, .progress = &progress});
    RunRecord record = recordOutput(operands, output, {}, progress);
    record.run.name = fmt::format("{} after {} relayout{}", trace.kernelName(), relayouts, relayouts == 1 ? "" : "s");
    return record;
}

LessonRun runLessonSetup(const LessonSetup& setup, const WeightPtr& weight, Progress& progress) {
    Operands operands{
        weight ? weight : weightInMemory("the lesson", "lesson.weight", generateLessonWeight(setup.weight, progress)),
        lessonActivation(setup)};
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
