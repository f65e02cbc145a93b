// The first argument of every kernel that Heddle launches. Only a thread that fails ever reads it.
#pragma once

namespace heddle::gpu {

struct LaunchTag {
  /// Tells a tag from the first argument of a user's own kernel.
  static constexpr unsigned expected_signature = 0x48DD1E5A;

  unsigned signature;
  char label[60];
};

}  // namespace heddle::gpu
