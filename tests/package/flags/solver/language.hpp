// Checks that a source is compiled for the GPU just when its target links a Heddle that has one.
#pragma once
#ifndef PLAIN
#include <heddle/config.hpp>
#endif

#if (defined(HEDDLE_ENABLE_CUDA) || defined(HEDDLE_ENABLE_HIP)) != (defined(__CUDACC__) || defined(__HIPCC__))
#error "This source has the wrong language."
#endif
#if (defined(__CUDACC__) || defined(__HIPCC__)) != defined(FROM_DEVICE_LANGUAGE)
#error "The GPU language's own flags are wrong."
#endif
