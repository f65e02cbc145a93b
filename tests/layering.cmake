# Holds the arrows of docs/architecture.md: each folder may include only from those listed for it.
# Usage: cmake -DROOT=<source folder> -P layering.cmake
cmake_minimum_required(VERSION 3.25)

# Checks the files that match `pattern`, whose Heddle includes must match `allowed` and no line of which may match `banned`.
function(hold pattern allowed banned)
  file(GLOB_RECURSE files "${ROOT}/${pattern}")
  if(NOT files)
    message(SEND_ERROR "No file matches ${pattern}.")
  endif()
  foreach(file IN LISTS files)
    file(STRINGS "${file}" includes REGEX "#include <(heddle/|Kokkos)")
    list(FILTER includes EXCLUDE REGEX "<heddle/(${allowed})[/.]")
    file(STRINGS "${file}" offences REGEX "${banned}")
    if(includes OR offences)
      message(SEND_ERROR "${file} crosses a layer: ${includes} ${offences}")
    endif()
  endforeach()
endfunction()

set(vendor_words "__CUDA|__HIP|(cuda|hip)[A-Z][A-Za-z]+\\(|threadIdx|__global__|pragma omp|omp_get|HEDDLE_ENABLE_")
set(backend_words "${vendor_words}|(^|[^A-Za-z_])(Cuda|HIP|Gpu|OpenMP|Serial)(::|[(>,])|gpu::")

set(core config)
foreach(layer base atomic space launch view host policy parallel containers algorithms)
  string(APPEND core "|${layer}")
  hold(core/include/heddle/${layer}/*.hpp "${core}" "${backend_words}")
endforeach()
hold(core/src/*.cpp "${core}" "${backend_words}")

set(gpu_words "(cuda|hip)[A-Z][A-Za-z]+\\(|pragma omp")
hold(backends/serial/*pp "${core}|serial" "${vendor_words}")
hold(backends/openmp/*pp "${core}|openmp" "(cuda|hip)[A-Z]")
hold(backends/gpu/*pp "${core}|gpu" "${gpu_words}")
hold(backends/cuda/*pp "${core}|gpu|cuda" "hip[A-Z]")
hold(backends/hip/*pp "${core}|gpu|hip" "cuda[A-Z]")
hold(backends/check/*pp "${core}|gpu|check" "(cuda|hip)[A-Z]")
hold(kernels/include/*pp "heddle|base|view|blas" "${backend_words}")
hold(kernels/src/*pp "heddle|base|view|blas" "${backend_words}")
