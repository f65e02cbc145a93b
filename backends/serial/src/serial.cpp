#include <heddle/serial/serial.hpp>

static_assert(heddle::TunedBackend<heddle::Serial>);

HEDDLE_COPY_KERNELS(heddle::Serial);
