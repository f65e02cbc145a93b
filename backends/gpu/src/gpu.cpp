#include <heddle/gpu/gpu.hpp>

static_assert(heddle::TunedBackend<heddle::Gpu>);

HEDDLE_COPY_KERNELS(heddle::Gpu);
