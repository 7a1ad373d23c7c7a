find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/core/kernels/(simd|ggml)/")
add_library(quantlens_core STATIC ${sources})
add_library(quantlens::core ALIAS quantlens_core)
set_target_properties(quantlens_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
target_compile_features(quantlens_core PUBLIC cxx_std_20)
target_include_directories(quantlens_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(quantlens_core PUBLIC ${QUANTLENS_FMT} nlohmann_json::nlohmann_json PRIVATE OpenMP::OpenMP_CXX)
# The decoders and kernels rely on inlining to fold their descriptions away, so the library is optimised in every build
# type. Contraction is off because a fused multiply-add would change the bits of decoded weights and scalar sums.
target_compile_options(quantlens_core PRIVATE -O2 -ffp-contract=off -fno-math-errno
  $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic -fno-semantic-interposition>)

include(kernels/providers.cmake)

if(QUANTLENS_SANITIZE)
  # A check on every pointer keeps the descriptions from folding away, and these files then take three times as long to
  # compile. AddressSanitizer still checks each access that they make, and their arithmetic is checked too.
  file(GLOB unrolled_sources format/decode.cpp kernels/simd/*.cpp)
  set_property(SOURCE ${unrolled_sources} APPEND PROPERTY COMPILE_OPTIONS -O1 -g0 -U_GLIBCXX_ASSERTIONS
    -fno-sanitize=null,alignment,object-size,pointer-overflow -fno-sanitize-address-use-after-scope
    $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
  target_compile_options(quantlens_core PRIVATE -O1)
endif()
