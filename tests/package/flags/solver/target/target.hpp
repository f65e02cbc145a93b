inline constexpr int from_target = 1;
