#pragma once

inline constexpr int from_forced = 1;
