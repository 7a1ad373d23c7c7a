#include "core/kernels/ggml/ggml_weight.h"

#include <fmt/format.h>

#include "core/support/error.h"

namespace quantlens {
namespace {

constexpr std::size_t kGraphNodes = 4;

ggml_context_ptr makeGgmlContext() {
    return ggml_context_ptr(ggml_init(
        {kGraphNodes * ggml_tensor_overhead() + ggml_graph_overhead_custom(kGraphNodes, false), nullptr, true}));
}

ggml_tensor* productWith(ggml_context* context, ggml_tensor* weight, std::int64_t rows) {
    return ggml_mul_mat(context, weight, ggml_new_tensor_2d(context, GGML_TYPE_F32, weight->ne[0], rows));
}

}  // namespace

// ggml decides by the buffer that a weight is in, so this asks about one in an empty buffer of that type.
bool GgmlWeight::pathTakes(ggml_backend_dev_t device, ggml_backend_buffer_type_t path, const Format& format,
                           std::int64_t out, std::int64_t in) {
    const auto type = static_cast<ggml_type>(format.ggmlType);
    if (format.ggmlType >= GGML_TYPE_COUNT || ggml_blck_size(type) != format.blockSize ||
        ggml_type_size(type) != static_cast<std::size_t>(format.blockBytes)) {
        return false;
    }
    const ggml_context_ptr context = makeGgmlContext();
    const ggml_backend_buffer_ptr empty(
        ggml_backend_buft_alloc_buffer(path != nullptr ? path : ggml_backend_dev_buffer_type(device), 0));
    ggml_tensor* weight = ggml_new_tensor_2d(context.get(), type, in, out);
    weight->buffer = empty.get();
    return ggml_backend_dev_supports_op(device, productWith(context.get(), weight, 1));
}

GgmlWeight::GgmlWeight(ggml_backend_dev_t device, ggml_backend_buffer_type_t path, const KernelCall& call)
    : context_(makeGgmlContext()),
      weight_(
          ggml_new_tensor_2d(context_.get(), static_cast<ggml_type>(call.weight.format->ggmlType), call.in, call.out)) {
    if (path == nullptr) {
        weight_->data = const_cast<std::byte*>(call.weight.data);
        return;
    }
    if (!pathTakes(device, path, *call.weight.format, call.out, call.in)) {
        throw Error(fmt::format("ggml's {} path does not take a weight of [{}, {}]", ggml_backend_buft_name(path),
                                call.out, call.in));
    }
    buffer_.reset(ggml_backend_alloc_ctx_tensors_from_buft(context_.get(), path));
    if (!buffer_) {
        throw Error("ggml has no memory for a repacked weight");
    }
    ggml_backend_tensor_set(weight_, call.weight.data, 0, ggml_nbytes(weight_));
}

void GgmlWeight::multiply(ggml_backend_t backend, const KernelCall& call) {
    if (product_ == nullptr || product_->ne[1] != call.rows) {
        graphContext_ = makeGgmlContext();
        product_ = productWith(graphContext_.get(), weight_, call.rows);
        graph_ = ggml_new_graph_custom(graphContext_.get(), kGraphNodes, false);
        ggml_build_forward_expand(graph_, product_);
    }
    product_->src[1]->data = const_cast<void*>(call.x);
    product_->data = call.y;
    if (const ggml_status status = ggml_backend_graph_compute(backend, graph_); status != GGML_STATUS_SUCCESS) {
        throw Error(fmt::format("ggml failed: {}", ggml_status_to_string(status)));
    }
}

}  // namespace quantlens
