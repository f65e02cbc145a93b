// serial.cpp as a Heddle program: see docs/tutorial.md. It writes position.npy, which plot.py draws.
// Usage: particles [racy | atomic]
#include <heddle/heddle.hpp>
#include <heddle/npy.hpp>

#include <cmath>
#include <cstdio>
#include <string>

constexpr int side = 18, n = side * side, steps = 50;
constexpr double box = side, cutoff = 1.5, dt = 0.05;

using Vectors = heddle::View<double* [2]>;

// The separation from the nearest periodic image.
HEDDLE_FUNCTION double nearest(double d) { return d - box * std::round(d / box); }

// The force between two particles, divided by their distance.
HEDDLE_FUNCTION double repulsion(double dx, double dy) {
  const double r = std::sqrt(dx * dx + dy * dy);
  return r < cutoff ? (cutoff - r) / r : 0;
}

// A square lattice about the origin, whose middle moves outwards.
void start(Vectors position, Vectors velocity) {
  heddle::parallel_for(
      "start", n, HEDDLE_LAMBDA(int i) {
        const int column = i % side, row = i / side;
        const double x = column + 0.5 - box / 2, y = row + 0.5 - box / 2;
        const double push = std::exp(-(x * x + y * y) / 8);
        position(i, 0) = x;
        position(i, 1) = y;
        velocity(i, 0) = push * x;
        velocity(i, 1) = push * y;
      });
}

void find_forces(Vectors position, Vectors force) {
  heddle::parallel_for(
      "forces", n, HEDDLE_LAMBDA(int i) {
        double fx = 0, fy = 0;
        for (int j = 0; j < n; ++j) {
          if (j == i) continue;
          const double dx = nearest(position(i, 0) - position(j, 0));
          const double dy = nearest(position(i, 1) - position(j, 1));
          const double f = repulsion(dx, dy);
          fx += f * dx;
          fy += f * dy;
        }
        force(i, 0) = fx;
        force(i, 1) = fy;
      });
}

// Visits each pair once. It has a data race, on purpose.
void find_forces_racy(Vectors position, Vectors force) {
  heddle::deep_copy(force, 0.0);
  heddle::parallel_for(
      "pair forces", n, HEDDLE_LAMBDA(int i) {
        for (int j = i + 1; j < n; ++j) {
          const double dx = nearest(position(i, 0) - position(j, 0));
          const double dy = nearest(position(i, 1) - position(j, 1));
          const double f = repulsion(dx, dy);
          if (f == 0) continue;
          force(i, 0) += f * dx;
          force(i, 1) += f * dy;
          force(j, 0) -= f * dx;
          force(j, 1) -= f * dy;
        }
      });
}

// Visits each pair once, and mends the race with atomics.
void find_forces_atomic(Vectors position, Vectors force) {
  heddle::deep_copy(force, 0.0);
  heddle::parallel_for(
      "pair forces", n, HEDDLE_LAMBDA(int i) {
        for (int j = i + 1; j < n; ++j) {
          const double dx = nearest(position(i, 0) - position(j, 0));
          const double dy = nearest(position(i, 1) - position(j, 1));
          const double f = repulsion(dx, dy);
          if (f == 0) continue;
          heddle::atomic_add(&force(i, 0), f * dx);
          heddle::atomic_add(&force(i, 1), f * dy);
          heddle::atomic_sub(&force(j, 0), f * dx);
          heddle::atomic_sub(&force(j, 1), f * dy);
        }
      });
}

void advance(Vectors position, Vectors velocity, Vectors force) {
  heddle::parallel_for(
      "advance", n, HEDDLE_LAMBDA(int i) {
        for (int k = 0; k < 2; ++k) {
          velocity(i, k) += dt * force(i, k);
          position(i, k) += dt * velocity(i, k);
        }
      });
}

double kinetic_energy(Vectors velocity) {
  return heddle::parallel_sum(
      "energy", n,
      HEDDLE_LAMBDA(int i) { return (velocity(i, 0) * velocity(i, 0) + velocity(i, 1) * velocity(i, 1)) / 2; });
}

int main(int argc, char** argv) {
  const std::string variant = argc > 1 ? argv[1] : "";
  if (argc > 2 || (!variant.empty() && variant != "racy" && variant != "atomic")) {
    std::fputs("Usage: particles [racy | atomic]\n", stderr);
    return 2;
  }

  Vectors position("position", n), velocity("velocity", n), force("force", n);
  start(position, velocity);
  std::printf("kinetic energy at the start: %.4f\n", kinetic_energy(velocity));
  for (int step = 0; step < steps; ++step) {
    if (variant == "racy")
      find_forces_racy(position, force);
    else if (variant == "atomic")
      find_forces_atomic(position, force);
    else
      find_forces(position, force);
    advance(position, velocity, force);
  }
  std::printf("kinetic energy at the end: %.4f\n", kinetic_energy(velocity));
  heddle::npy::save("position.npy", position);
}
