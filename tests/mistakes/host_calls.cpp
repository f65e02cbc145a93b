// Each kernel reaches the host by another route, and nvcc alone would compile them all and drop that path.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <heddle/heddle.hpp>
#include <heddle/sort.hpp>
#include <library.hpp>

using Values = heddle::View<double*>;

double on_host(double x);
extern double host_variable;

struct Unmarked {
  double operator()(double x) const { return on_host(x); }
};

template <class Function>
HEDDLE_FUNCTION double call_in_template(const Function& function) {
  return function(1);
}
constexpr double call_in_constexpr(double x) { return x > 0 ? on_host(x) : x; }
constexpr double read_in_constexpr(double x) { return x > 0 ? host_variable : x; }

// Reports: in direct(
void direct(const Values& v) {
  heddle::parallel_for(1, HEDDLE_LAMBDA(int i) { v(i) = on_host(v(i)); });
}

// Reports: in standard_function(
void standard_function(const Values& v) {
  heddle::parallel_for(1, HEDDLE_LAMBDA(int i) { v(i) = std::hypot(v(i), v(i), v(i)); });
}

// Reports: in rare_branch(
void rare_branch(const Values& v) {
  heddle::parallel_for(
      1, HEDDLE_LAMBDA(int i) {
        if (v(i) < 0) std::abort();
      });
}

// Reports: in call_in_template<
// Reports: in call_in_system_header<
// Reports: in call_in_constexpr
// Reports: in read_in_constexpr
// Reports: in std::for_each<
void indirect(const Values& v) {
  heddle::parallel_for(
      1, HEDDLE_LAMBDA(int i) {
        v(i) = call_in_template(Unmarked()) + call_in_system_header(Unmarked()) + call_in_constexpr(v(i)) +
               read_in_constexpr(v(i));
        std::for_each(v.data(), v.data() + 1, Unmarked());
      });
}

using Pointer = double (*)(double);
HEDDLE_INLINE_FUNCTION double call_pointer(Pointer function) { return function(1); }
HEDDLE_INLINE_FUNCTION double pass_pointer(int /*unused*/, Pointer function) { return call_pointer(function); }

// Reports: in as_pointer(
void as_pointer(const Values& v) {
  heddle::parallel_for(1, HEDDLE_LAMBDA(int i) { v(i) = pass_pointer(0, on_host); });
}

// Reports: in as_reference(
void as_reference(const Values& v) {
  heddle::parallel_for(1, HEDDLE_LAMBDA(int i) { v(i) = call_in_template(on_host); });
}

struct UnmarkedJoin {
  HEDDLE_FUNCTION void operator()(int i, double& most) const { most = i; }
  static void join(double& into, const double& other) { into = on_host(other); }
};
// Reports: UnmarkedJoin
void join(double& most) { heddle::parallel_reduce(1, UnmarkedJoin(), most); }

struct UnmarkedComparator {
  bool operator()(double a, double b) const { return a < b; }
};
// Reports: UnmarkedComparator
void comparator(const Values& v) { heddle::sort(v, UnmarkedComparator()); }

struct UnmarkedPoint {
  void operator()(int /*i*/, int /*j*/) const {}
};
// Reports: UnmarkedPoint
void box() { heddle::parallel_for(heddle::MDRangePolicy<heddle::Rank<2>>({0, 0}, {1, 1}), UnmarkedPoint()); }

struct Shape {
  HEDDLE_FUNCTION virtual double area() const { return on_host(1); }
};
// Reports: in Shape::area
void virtual_function(const heddle::View<Shape*>& shapes) {
  heddle::parallel_for(1, HEDDLE_LAMBDA(int i) { new (&shapes(i)) Shape; });
}
