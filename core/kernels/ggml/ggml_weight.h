#pragma once

#include <ggml-backend.h>
#include <ggml-cpp.h>

#include <memory>

#include "core/kernels/kernel_call.h"

namespace quantlens {

/// A canonical weight as one of ggml's CPU paths holds it, and the graph that multiplies by it.
class GgmlWeight {
public:
    /// The path is a buffer type. Null is the plain one, which reads the bytes in place; the others copy and repack
    /// them. Throws an Error if the path does not take a weight of this shape.
    GgmlWeight(ggml_backend_dev_t device, ggml_backend_buffer_type_t path, const KernelCall& call);

    static bool pathTakes(ggml_backend_dev_t device, ggml_backend_buffer_type_t path, const Format& format,
                          std::int64_t out, std::int64_t in);

    void multiply(ggml_backend_t backend, const KernelCall& call);

private:
    ggml_context_ptr context_;
    ggml_backend_buffer_ptr buffer_;
    ggml_tensor* weight_;
    /// Kept while the row count stays, as an engine keeps its graph.
    ggml_context_ptr graphContext_;
    ggml_cgraph* graph_ = nullptr;
    ggml_tensor* product_ = nullptr;
};

}  // namespace quantlens
