# Debian's cross compiler. fmt and nlohmann-json are used as headers, so the host's packages serve.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
file(GLOB CMAKE_PREFIX_PATH /usr/lib/*/cmake/fmt)
set(QUANTLENS_FMT fmt::fmt-header-only CACHE STRING "")
