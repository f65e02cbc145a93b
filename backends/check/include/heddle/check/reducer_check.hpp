// Finds a reduction whose body disagrees with its reducer. For the two to agree, continuing from a value p must give
// what joining p to a fresh start gives: that is all that separates one partition of the range from another.
// The extra calls of the body are made in child processes, so their side effects never happen.
#pragma once
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <type_traits>

namespace heddle::check {

/// Runs `work(context, values)` in a child process, and copies back its `values`. False if it did not finish.
bool run_in_child(void (*work)(const void* context, void* values), const void* context, void* values,
                  std::size_t bytes);

/// The numbers are NaN where the accumulator is not one.
[[noreturn]] void report_disagreement(double start, double from_body, double from_join);

template <class R, class Call>
class ReducerCheck {
  using T = typename R::value_type;
  static constexpr int most_samples = 16;
  struct Values {
    T at[most_samples];
  };

 public:
  ReducerCheck(const R& reducer, std::int64_t count, const Call& call)
      : reducer_(reducer),
        count_(count),
        samples_(count < most_samples ? static_cast<int>(count) : most_samples),
        call_(call) {}

  void run() const {
    Values terms{};
    for (T& term : terms.at) reducer_.init(term);
    const T identity = terms.at[0];
    Values again = terms;
    // A body that does not repeat itself proves nothing.
    if (!continue_from(terms) || !continue_from(again) || __builtin_memcmp(&terms, &again, sizeof(terms)) != 0) return;
    if constexpr (std::is_arithmetic_v<T>) {
      // Far beyond any term, so that a rounded sum hides the term and a minimum or a maximum does not. A float holds
      // both exactly, in case the body computes in one.
      const auto most = static_cast<double>(std::numeric_limits<T>::max());
      const T far = static_cast<T>(std::is_floating_point_v<T> ? 0x1p90 : std::fmin(most / 4, 0x1p22));
      T doubled = far;
      reducer_.join(doubled, far);
      const bool is_exact = !std::is_floating_point_v<T> || doubled == far;
      for (const T start :
           {far, static_cast<T>(std::is_signed_v<T> ? -far : 2), static_cast<T>(is_exact ? 1 : far / 2)}) {
        T reachable = identity;
        reducer_.join(reachable, start);
        compare_numbers(reachable, terms, is_exact);
      }
    } else {
      compare_members(terms);
    }
  }

 private:
  bool continue_from(Values& values) const {
    const auto work = [](const void* context, void* data) {
      const auto& self = *static_cast<const ReducerCheck*>(context);
      for (int k = 0; k < self.samples_; ++k)
        self.call_(self.count_ / self.samples_ * k, static_cast<Values*>(data)->at[k]);
    };
    return check::run_in_child(work, this, &values, sizeof(values));
  }

  void compare_numbers(T start, const Values& terms, bool is_exact) const {
    Values continued{};
    for (T& value : continued.at) value = start;
    if (!continue_from(continued)) return;
    for (int k = 0; k < samples_; ++k) {
      T joined = start;
      reducer_.join(joined, terms.at[k]);
      const auto got = static_cast<double>(continued.at[k]);
      const auto want = static_cast<double>(joined);
      const double slack = is_exact ? 0 : 1e-3 * (std::abs(static_cast<double>(start)) + std::abs(want));
      if (std::isfinite(want) && std::abs(got - want) > slack)
        report_disagreement(static_cast<double>(start), got, want);
    }
  }

  /// A struct's members are unknown, so this looks for a word that the join always changes and the body never does.
  void compare_members(const Values& terms) const {
    constexpr int convincing = 8;
    Values continued = terms;
    if (samples_ < convincing || !continue_from(continued)) return;
    for (std::size_t word = 0; word < sizeof(T) / 4; ++word) {
      int changed_by_join = 0;
      int changed_by_body = 0;
      for (int k = 0; k < samples_; ++k) {
        T joined = terms.at[k];
        reducer_.join(joined, terms.at[k]);
        changed_by_join += static_cast<int>(differ(joined, terms.at[k], word));
        changed_by_body += static_cast<int>(differ(continued.at[k], terms.at[k], word));
      }
      constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
      if (changed_by_join >= convincing && changed_by_body == 0) report_disagreement(unknown, unknown, unknown);
    }
  }

  static bool differ(const T& a, const T& b, std::size_t word) {
    return __builtin_memcmp(reinterpret_cast<const char*>(&a) + 4 * word, reinterpret_cast<const char*>(&b) + 4 * word,
                            4) != 0;
  }

  const R& reducer_;
  std::int64_t count_;
  int samples_;
  const Call& call_;
};

/// `call(k, value)` runs the body's k-th iteration of `count`. Each body has one dry run, when it first has work.
template <class R, class Call>
void check_reducer([[maybe_unused]] const R& reducer, [[maybe_unused]] std::int64_t count,
                   [[maybe_unused]] const Call& call) {
  using T = typename R::value_type;
  if constexpr (std::is_trivially_copyable_v<T> && sizeof(T) <= 256) {
    static bool has_had_dry_run = false;
    if (count > 0 && !__atomic_exchange_n(&has_had_dry_run, true, __ATOMIC_RELAXED))
      ReducerCheck<R, Call>(reducer, count, call).run();
  }
}

}  // namespace heddle::check
