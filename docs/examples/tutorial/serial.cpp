// A blast in a periodic box of soft particles, in plain C++. docs/tutorial.md turns it into particles.cpp.
#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int side = 18, n = side * side, steps = 50;
constexpr double box = side, cutoff = 1.5, dt = 0.05;

using Vectors = std::vector<std::array<double, 2>>;

// The separation from the nearest periodic image.
double nearest(double d) { return d - box * std::round(d / box); }

// The force between two particles, divided by their distance.
double repulsion(double dx, double dy) {
  const double r = std::sqrt(dx * dx + dy * dy);
  return r < cutoff ? (cutoff - r) / r : 0;
}

// A square lattice about the origin, whose middle moves outwards.
void start(Vectors& position, Vectors& velocity) {
  for (int i = 0; i < n; ++i) {
    const int column = i % side, row = i / side;
    const double x = column + 0.5 - box / 2, y = row + 0.5 - box / 2;
    const double push = std::exp(-(x * x + y * y) / 8);
    position[i] = {x, y};
    velocity[i] = {push * x, push * y};
  }
}

void find_forces(const Vectors& position, Vectors& force) {
  for (int i = 0; i < n; ++i) {
    double fx = 0, fy = 0;
    for (int j = 0; j < n; ++j) {
      if (j == i) continue;
      const double dx = nearest(position[i][0] - position[j][0]);
      const double dy = nearest(position[i][1] - position[j][1]);
      const double f = repulsion(dx, dy);
      fx += f * dx;
      fy += f * dy;
    }
    force[i][0] = fx;
    force[i][1] = fy;
  }
}

void advance(Vectors& position, Vectors& velocity, const Vectors& force) {
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < 2; ++k) {
      velocity[i][k] += dt * force[i][k];
      position[i][k] += dt * velocity[i][k];
    }
  }
}

double kinetic_energy(const Vectors& velocity) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += (velocity[i][0] * velocity[i][0] + velocity[i][1] * velocity[i][1]) / 2;
  return sum;
}

int main() {
  Vectors position(n), velocity(n), force(n);
  start(position, velocity);
  std::printf("kinetic energy at the start: %.4f\n", kinetic_energy(velocity));
  for (int step = 0; step < steps; ++step) {
    find_forces(position, force);
    advance(position, velocity, force);
  }
  std::printf("kinetic energy at the end: %.4f\n", kinetic_energy(velocity));
}
