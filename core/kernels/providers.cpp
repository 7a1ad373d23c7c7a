#include "core/kernels/providers.h"

namespace quantlens {

std::span<const Provider> allProviders() {
    static const std::vector<Provider> providers{makeScalarProvider()};
    return providers;
}

}  // namespace quantlens
