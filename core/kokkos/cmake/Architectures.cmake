# Kokkos's names for processors, each with what the compiler calls it.
set(heddle_host_architectures
    NATIVE=native AMDAVX=btver2 SNB=sandybridge HSW=haswell BDW=broadwell SKL=skylake SKX=skylake-avx512 ICL=icelake-client
    ICX=icelake-server SPR=sapphirerapids KNL=knl ZEN=znver1 ZEN2=znver2 ZEN3=znver3 ZEN4=znver4 ZEN5=znver5
    ARMV80=armv8-a ARMV81=armv8.1-a ARMV84=armv8.4-a ARMV84_SVE=armv8.4-a+sve ARMV8_THUNDERX=armv8-a
    ARMV8_THUNDERX2=armv8.1-a A64FX=armv8.2-a+sve ARMV9_GRACE=armv9-a POWER8=power8 POWER9=power9
    RISCV_SG2042=rv64gc RISCV_U74MC=rv64gc RISCV_RVA22V=rv64gcv)
set(heddle_cuda_architectures
    VOLTA70=70 VOLTA72=72 TURING75=75 AMPERE80=80 AMPERE86=86 AMPERE87=87 ADA89=89 HOPPER90=90 BLACKWELL100=100
    BLACKWELL103=103 BLACKWELL120=120 BLACKWELL121=121)
set(heddle_hip_architectures
    AMD_GFX906=gfx906 AMD_GFX908=gfx908 AMD_GFX90A=gfx90a AMD_GFX940=gfx940 AMD_GFX942=gfx942 AMD_GFX942_APU=gfx942
    AMD_GFX950=gfx950 AMD_GFX1030=gfx1030 AMD_GFX1100=gfx1100 AMD_GFX1103=gfx1103 AMD_GFX1201=gfx1201
    VEGA906=gfx906 VEGA908=gfx908 VEGA90A=gfx90a NAVI1030=gfx1030 NAVI1100=gfx1100)

# Turns those of the variables that follow which are a Kokkos_ARCH_* into HEDDLE_HOST_ARCH and the GPU's architectures.
# A GPU's name counts only with its own back end.
function(heddle_read_kokkos_architectures backend)
  set(host "")
  set(gpus "")
  set(names "")
  foreach(option IN LISTS ARGN)
    if(NOT ${option} OR NOT option MATCHES "^Kokkos_ARCH_(.*)")
      continue()
    endif()
    set(name ${CMAKE_MATCH_1})
    if(";${heddle_host_architectures}" MATCHES ";${name}=([^;]*)")
      if(host)
        heddle_refuse_option(${option} "another Kokkos_ARCH_* has chosen the host's processor")
      endif()
      set(host ${CMAKE_MATCH_1})
      set(HEDDLE_HOST_ARCH ${host} PARENT_SCOPE)
      list(APPEND names ${name})
    elseif(";${heddle_${backend}_architectures}" MATCHES ";${name}=([^;]*)")
      list(APPEND gpus ${CMAKE_MATCH_1})
      list(APPEND names ${name})
    elseif(name MATCHES "^(KEPLER|MAXWELL|PASCAL)")
      if(backend STREQUAL "cuda")
        heddle_refuse_option(${option} "it needs VOLTA70 or later")
      endif()
    elseif(NOT ";${heddle_cuda_architectures};${heddle_hip_architectures}" MATCHES ";${name}=")
      heddle_refuse_option(${option} "it knows no such processor. Set HEDDLE_HOST_ARCH or CMAKE_<CUDA|HIP>_ARCHITECTURES")
    endif()
  endforeach()
  set(heddle_kokkos_architectures "${names}" PARENT_SCOPE)
  if(gpus)
    string(TOUPPER ${backend} language)
    set(CMAKE_${language}_ARCHITECTURES "${gpus}" PARENT_SCOPE)
    set_property(GLOBAL PROPERTY HEDDLE_ARCHITECTURES "${gpus}")
  endif()
endfunction()

# Kokkos's name for the first GPU that this build is for, if it has one.
function(heddle_name_gpu_architecture result)
  string(REPLACE native "${CMAKE_CUDA_ARCHITECTURES_NATIVE}" gpus "${CMAKE_${heddle_language}_ARCHITECTURES}")
  string(REGEX MATCH "^(gfx[0-9a-f]+|[0-9]+)" first "${gpus}")
  string(REGEX MATCH "([^;]+)=${first};" entry "${heddle_${heddle_backend}_architectures};")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()
