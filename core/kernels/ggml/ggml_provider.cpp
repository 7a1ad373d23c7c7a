#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>
#include <tuple>

#include "core/format/table.h"
#include "core/kernels/ggml/ggml_weight.h"
#include "core/kernels/providers.h"
#include "core/tensor/tensor_view.h"

namespace quantlens {
namespace {

/// ggml's CPU backend, and the weights that it has been given.
class GgmlEngine {
public:
    explicit GgmlEngine(ggml_backend_dev_t device)
        : device_(device),
          backend_(ggml_backend_dev_init(device, nullptr)),
          setThreads_(reinterpret_cast<ggml_backend_set_n_threads_t>(extension("ggml_backend_set_n_threads"))) {}

    /// The repacking paths, and then null for the plain one.
    [[nodiscard]] std::vector<ggml_backend_buffer_type_t> paths() const {
        std::vector<ggml_backend_buffer_type_t> found;
        const auto list =
            reinterpret_cast<ggml_backend_dev_get_extra_bufts_t>(extension("ggml_backend_dev_get_extra_bufts"));
        for (const ggml_backend_buffer_type_t* path = list(device_); *path != nullptr; ++path) {
            found.push_back(*path);
        }
        found.push_back(nullptr);
        return found;
    }

    /// Repacking is a loader's work, so it is done once and kept for as long as the weight's storage lives.
    void multiply(ggml_backend_buffer_type_t path, const TensorView& weight, const KernelCall& call, int threads) {
        const std::scoped_lock lock(mutex_);
        setThreads_(backend_.get(), threads);
        const Key key{call.weight.data, call.weight.format, call.out, call.in, path};
        auto found = weights_.find(key);
        // Borrowed memory has no owner, so it counts as expired and is never trusted to be the same again.
        if (found == weights_.end() || found->second.owner.expired()) {
            std::erase_if(weights_, [](const auto& entry) { return entry.second.owner.expired(); });
            found =
                weights_.emplace(key, Loaded{weight.storage().bytes().owner(), GgmlWeight(device_, path, call)}).first;
        }
        found->second.weight.multiply(backend_.get(), call);
    }

private:
    using Key = std::tuple<const std::byte*, const Format*, std::int64_t, std::int64_t, ggml_backend_buffer_type_t>;
    struct Loaded {
        std::weak_ptr<const void> owner;
        GgmlWeight weight;
    };

    [[nodiscard]] void* extension(const char* name) const {
        return ggml_backend_reg_get_proc_address(ggml_backend_dev_backend_reg(device_), name);
    }

    ggml_backend_dev_t device_;
    ggml_backend_ptr backend_;
    ggml_backend_set_n_threads_t setThreads_;
    std::mutex mutex_;
    std::map<Key, Loaded> weights_;
};

/// ggml rounds the activation to suit the weight. Its f16 is finer than bf16, whose tolerance therefore covers it.
Arithmetic ggmlArithmetic(const Format& format) {
    if (format.isPacked()) {
        return Arithmetic::Int8;
    }
    return &format == &float32Format() ? Arithmetic::Float32 : Arithmetic::Bf16;
}

std::string ggmlPathName(ggml_backend_buffer_type_t path) {
    std::string name = path == nullptr ? "plain" : ggml_backend_buft_name(path);
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return name == "cpu_repack" ? "repacked" : name;
}

}  // namespace

Provider makeGgmlProvider() {
    ggml_log_set(
        [](ggml_log_level level, const char* text, void* /*context*/) {
            if (level == GGML_LOG_LEVEL_ERROR) {
                std::fputs(text, stderr);
            }
        },
        nullptr);
    // A ggml with loadable backends has none until it is told where they are. Left to itself it would also load
    // libraries from the working directory.
#if defined(GGML_BACKEND_DIR)
    ggml_backend_load_all_from_path(GGML_BACKEND_DIR);
#endif
    ggml_backend_dev_t device = ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU);
    Provider provider{.name = "ggml", .priority = -1, .available = device != nullptr};
    if (device == nullptr) {
        return provider;
    }
    const auto engine = std::make_shared<GgmlEngine>(device);
    // The plain path takes every shape. It comes last, so that it is what asking for this provider gives.
    for (ggml_backend_buffer_type_t path : engine->paths()) {
        for (const Format* format : allFormats()) {
            const auto takes = [=](std::int64_t out, std::int64_t in) {
                return GgmlWeight::pathTakes(device, path, *format, out, in);
            };
            if (hasKernels(*format) && takes(kMaxBlockSize, kMaxBlockSize)) {
                const auto run = [engine, path](const TensorView& weight, const KernelCall& call, int threads) {
                    engine->multiply(path, weight, call, threads);
                };
                provider.offer(*format, {.arithmetic = ggmlArithmetic(*format), .external = run, .takesShape = takes},
                               BlockOrder::Canonical);
                provider.kernels.back().name += "/" + ggmlPathName(path);
            }
        }
    }
    return provider;
}

}  // namespace quantlens
