#include <heddle/heddle.hpp>

struct Unmarked {
  void operator()(int /*i*/) const {}
};

// Reports: Unmarked::operator ()
void launch() { heddle::parallel_for(1, Unmarked()); }
