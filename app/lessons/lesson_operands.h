#pragma once

#include "app/lessons/lesson_setup.h"

namespace quantlens {

/// A format with no encoder cannot be given values, so it gets random codes unless they are to be zeros.
TensorView generateLessonWeight(const LessonWeight& spec, Progress& progress);
ActivationSpec lessonActivation(const LessonSetup& setup);

}  // namespace quantlens
