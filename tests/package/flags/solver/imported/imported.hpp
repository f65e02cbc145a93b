inline constexpr int from_imported = 1;
