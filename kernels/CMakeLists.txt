heddle_add_headers(heddle_kernels include)
target_sources(heddle_kernels PRIVATE src/blas.cpp)
heddle_add_host_sources(heddle_kernels src/blas_checks.cpp)
