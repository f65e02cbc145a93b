// Who last wrote and read each piece of a block.
#pragma once
#include <cstdlib>
#include <memory>
#include <span>

#include "thread.hpp"

namespace heddle::check {

struct Access {
  enum Kind { read, write, atomic_read, atomic_write, touch };

  const char* address;
  std::size_t bytes;
  Kind kind;

  bool writes() const { return kind == write || kind == atomic_write; }
  bool is_atomic() const { return kind == atomic_read || kind == atomic_write; }
};

/// All zero is no access.
struct [[gnu::packed, gnu::aligned(4)]] Visit {
  Actor actor;
  Tick tick;
};

/// One reader is enough within a launch: it is the earliest that later ones are not ordered after, and teams run one
/// after another, so a writer that is ordered after it is ordered after the rest.
struct Cell {
  Visit writer;
  Visit reader;
};

/// What few blocks need.
struct RareVisits {
  Visit atomic_writer;
  Visit atomic_reader;
  Visit other_reader;  // On another queue than the cell's own reader.
};

/// A cell covers 8 bytes until a narrower access shows that it has to cover less.
class Shadow {
 public:
  explicit Shadow(std::size_t bytes) : bytes_(bytes) {}

  std::size_t bytes() const { return bytes_; }

  std::span<Cell> cells(std::size_t offset, std::size_t bytes) {
    if (!cells_ || ((offset | bytes) & ((1U << shift_) - 1)) != 0) refine(offset | bytes);
    return {cells_.get() + (offset >> shift_), bytes >> shift_};
  }

  const RareVisits* find_rare(const Cell& cell) const { return rare_ ? rare_.get() + (&cell - cells_.get()) : nullptr; }
  RareVisits& rare(const Cell& cell);
  void forget(std::size_t offset, std::size_t bytes);

 private:
  struct Free {
    void operator()(void* data) const { std::free(data); }
  };
  template <class T>
  using Zeroed = std::unique_ptr<T, Free>;

  void refine(std::size_t offset_or_bytes);
  template <class T>
  Zeroed<T> spread(const Zeroed<T>& coarse, int new_shift) const;

  std::size_t bytes_;
  int shift_ = 3;
  Zeroed<Cell> cells_;
  Zeroed<RareVisits> rare_;
};

}  // namespace heddle::check
