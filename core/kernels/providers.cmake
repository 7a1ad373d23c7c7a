# The providers that need compiler flags or libraries of their own.

# One translation unit gets each instruction set's flags, so that the rest of the library runs on any CPU.
function(add_instruction_set name)
  set(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/simd/${name}.cpp)
  target_sources(quantlens_core PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-O2;${ARGN}" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  add_instruction_set(avx2 -mavx2 -mfma -mf16c)
endif()
