#pragma once

namespace heddle::host {

/// Runs a team of any size on the calling thread. Members run one after another as plain calls until one meets a
/// barrier; only then do the rest get stacks of their own, and from there on they take turns, lowest rank first.
class Fibres {
 public:
  using Member = void (*)(const void* context, int rank, Fibres& fibres);

  /// If a member throws, the others are unwound and the exception comes out of here.
  static void run(int team_size, Member member, const void* context);

  void barrier();
  /// A barrier at which each member offers a pointer. Rank 0 goes on first and gets all of them; the others get null.
  void* const* meet(void* offered);

 private:
  class Team;
  explicit Fibres(Team& team) : team_(team) {}
  Team& team_;
};

}  // namespace heddle::host
