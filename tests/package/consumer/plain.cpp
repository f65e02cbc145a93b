#if defined(__CUDACC__) || defined(__HIPCC__)
#error "A source with HEDDLE_HOST_ONLY was given to the GPU's compiler."
#endif

double value_from_cxx() { return 2; }
