// Which GPUs this process may use, which is its default, and those that it has started.
#pragma once
#include "device.hpp"

namespace heddle::gpu {

/// Each starts the device on first use.
Device& default_device();
Device& device_with_id(int id);

/// Neither starts a device.
int default_device_id();
int id_of_visible_device(int index);

}  // namespace heddle::gpu
