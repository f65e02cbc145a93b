inline constexpr int first_found = 1;
