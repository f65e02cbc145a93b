#include <heddle/random/uniform.hpp>

namespace heddle::detail {

void fail_draw_bounds(long double begin, long double end) {
  fail("a random number was asked for in [%.20Lg, %.20Lg). The bounds must be finite, and the lower must come first.",
       begin, end);
}

void check_fill_bounds(const char* label, long double begin, long double end, long double lowest, long double highest) {
  if (!(std::isfinite(begin) && std::isfinite(end) && begin <= end))
    fail(
        "fill_random of view \"%s\" was given [%.20Lg, %.20Lg). The bounds must be finite, and the lower must come "
        "first.",
        label, begin, end);
  if (begin < lowest || end > highest)
    fail(
        "fill_random of view \"%s\" was given [%.20Lg, %.20Lg), which its elements cannot hold. Keep the bounds within "
        "[%.20Lg, %.20Lg], or use a wider type.",
        label, begin, end, lowest, highest);
}

}  // namespace heddle::detail
