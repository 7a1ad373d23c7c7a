# The providers that need compiler flags or libraries of their own.

# One translation unit gets each instruction set's flags, so that the rest of the library runs on any CPU.
function(add_instruction_set name)
  set(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/simd/${name}.cpp)
  target_sources(quantlens_core PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-O2;${ARGN}" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(avx2_flags -mavx2 -mfma -mf16c)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 warns about the undefined vectors in its own AVX-512 intrinsics.
    list(APPEND avx512_flags -Wno-uninitialized -Wno-maybe-uninitialized)
  endif()
  add_instruction_set(avx2 ${avx2_flags})
  add_instruction_set(avx512 ${avx512_flags})
  add_instruction_set(amx ${avx512_flags})
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  add_instruction_set(neon -march=armv8.2-a+dotprod)
endif()

find_package(ggml QUIET)
if(ggml_FOUND)
  message(STATUS "Building the ggml provider against ${ggml_DIR}")
  file(GLOB ggml_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/ggml/*.cpp)
  target_sources(quantlens_core PRIVATE ${ggml_sources})
  target_link_libraries(quantlens_core PRIVATE ggml::ggml)
  # An installed libggml has no run path for its own backends, and only the older kind of run path is inherited.
  target_link_options(quantlens_core INTERFACE LINKER:--disable-new-dtags)
  if(GGML_BACKEND_DIR)
    set_source_files_properties(${ggml_sources} PROPERTIES COMPILE_DEFINITIONS GGML_BACKEND_DIR="${GGML_BACKEND_DIR}")
  endif()
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/providers.cpp PROPERTIES COMPILE_DEFINITIONS QUANTLENS_HAS_GGML)
endif()
