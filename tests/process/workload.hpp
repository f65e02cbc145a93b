// A little of everything that keeps state in the library.
#pragma once
#include <heddle/containers.hpp>
#include <heddle/heddle.hpp>

#include <cstdio>
#include <cstdlib>

template <class Space>
void run_workload(const char* label) {
  using Teams = heddle::TeamPolicy<Space>;
  const heddle::ScopedRegion region(label);
  const heddle::View<heddle::complex<double>*, Space> wide("wide", 1);
  const heddle::View<int*, Space> counts("counts", 10);
  const auto scatter = heddle::create_scatter_view(counts);
  int members = 0;
  heddle::parallel_reduce(
      label, Teams(20, 3),
      HEDDLE_LAMBDA(const typename Teams::member_type& team, int& count) {
        team.team_barrier();
        heddle::atomic_add(&wide(0), heddle::complex<double>(1, 2));
        scatter.access()(team.league_rank() % 10) += 1;
        ++count;
      },
      members);
  heddle::contribute(counts, scatter);
  heddle::free_raw<Space>(heddle::allocate_raw<Space>(100));
  if (members == 60 && heddle::create_mirror_view_and_copy(heddle::HostSpace(), counts)(9) == 6 &&
      heddle::create_mirror_view_and_copy(heddle::HostSpace(), wide)(0).imag() == 120)
    return;
  std::fprintf(stderr, "wrong results %s\n", label);
  std::_Exit(EXIT_FAILURE);
}
