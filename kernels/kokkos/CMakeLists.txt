# Kokkos::kokkoskernels: Kokkos Kernels' names, as headers over Heddle::kernels.
add_library(heddle_kokkos_kernels INTERFACE)
function(heddle_stand_in_for_kokkos_kernels)
  if(NOT TARGET Kokkos::kokkoskernels)
    add_library(Kokkos::kokkoskernels ALIAS heddle_kokkos_kernels)
  endif()
endfunction()
if(HEDDLE_AS_KOKKOS AND NOT PROJECT_IS_TOP_LEVEL)
  # The parent may yet add the real Kokkos Kernels.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL heddle_stand_in_for_kokkos_kernels)
else()
  heddle_stand_in_for_kokkos_kernels()
endif()
set_target_properties(heddle_kokkos_kernels PROPERTIES EXPORT_NAME kokkoskernels)
target_link_libraries(heddle_kokkos_kernels INTERFACE heddle_kernels kokkos)
cmake_path(REPLACE_FILENAME CMAKE_CURRENT_BINARY_DIR include OUTPUT_VARIABLE forwarding_headers)
# These headers have a folder of their own, so that Kokkos::kokkos never shadows the real ones.
target_include_directories(heddle_kokkos_kernels INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include/kokkos-kernels>"
  "$<BUILD_INTERFACE:${forwarding_headers}>" "$<INSTALL_INTERFACE:${heddle_kokkos_includes}/kokkos-kernels>")

# Writes a header for each of the names, which only includes `home`.
function(heddle_forward_headers home prefix)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${forwarding_headers}/${prefix}${name}.hpp" CONTENT "#include <${home}>\n")
  endforeach()
endfunction()
heddle_forward_headers(KokkosBlas.hpp KokkosBlas1_ abs axpby dot fill iamax mult nrm1 nrm2 nrm2_squared nrm2w nrm2w_squared
                       nrminf reciprocal rot rotg rotm rotmg scal set sum swap update)
heddle_forward_headers(KokkosBlas.hpp KokkosBlas1_team_ abs axpby dot mult nrm2 scal update)
heddle_forward_headers(KokkosBlas.hpp KokkosBlas2_ gemv ger serial_gemv serial_gemv_impl syr syr2 team_gemv)
heddle_forward_headers(KokkosBlas.hpp KokkosBlas3_ gemm trmm trsm)
heddle_forward_headers(KokkosSparse_CrsMatrix.hpp KokkosSparse_ spmv)
heddle_forward_headers(heddle_kokkos_kernels/sparse_algebra.hpp KokkosSparse_ SortCrs Utils spadd spgemm spgemm_numeric
                       spgemm_symbolic sptrsv)
heddle_forward_headers(heddle_kokkos_kernels/graph.hpp KokkosGraph_ Distance1Color Distance2Color MIS2)
heddle_forward_headers(KokkosKernels_ArithTraits.hpp Kokkos_ ArithTraits InnerProductSpaceTraits)
set(batched heddle_kokkos_kernels/batched.hpp KokkosBatched_)
heddle_forward_headers(${batched} Axpy Dot Gesv Getrf Getrs Xpay InverseLU_Decl Scale_Decl Set_Decl SolveLU_Decl)
foreach(routine AddRadial Copy SetIdentity)
  heddle_forward_headers(${batched}${routine}_ Decl Impl)
endforeach()
foreach(routine Gemm Gemv LU Trsm Trsv)
  heddle_forward_headers(${batched}${routine}_ Decl Serial_Impl Team_Impl TeamVector_Impl)
endforeach()

install(DIRECTORY include/ DESTINATION ${heddle_kokkos_includes})
install(DIRECTORY "${forwarding_headers}/" DESTINATION ${heddle_kokkos_includes}/kokkos-kernels)
if(HEDDLE_INSTALL_KERNELS)
  install(TARGETS heddle_kokkos_kernels EXPORT KokkosKernelsTargets)
  heddle_install_kokkos_package(KokkosKernels KokkosKernelsConfig.cmake)
endif()
