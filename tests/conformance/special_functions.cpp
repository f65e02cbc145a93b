#include <complex>

#include "scalars.hpp"

namespace heddle::test {

using Exact = std::complex<Precise>;

/// Every special function at one point. An array holds orders 0 and 1.
template <class T>
struct SpecialValues {
  complex<T> i[2], k[2], j[2], y[2], h1[2], h2[2], erf, erfcx;
  T e1;

  template <int Order>
  HEDDLE_FUNCTION void set_order(complex<T> z) {
    i[Order] = bessel_i<Order>(z);
    k[Order] = bessel_k<Order>(z);
    j[Order] = bessel_j<Order>(z);
    y[Order] = bessel_y<Order>(z);
    h1[Order] = hankel1<Order>(z);
    h2[Order] = hankel2<Order>(z);
  }
};

template <class T>
std::vector<SpecialValues<T>> special_values(const std::vector<complex<T>>& points) {
  const Vector<complex<T>> z = on_device(points);
  const Vector<SpecialValues<T>> values = poisoned<SpecialValues<T>>(z.size());
  parallel_for(
      Range<>(0, z.size()), HEDDLE_LAMBDA(int p) {
        values(p).template set_order<0>(z(p));
        values(p).template set_order<1>(z(p));
        values(p).erf = erf(z(p));
        values(p).erfcx = erfcx(z(p));
        values(p).e1 = expint1(z(p).real());
      });
  return elements(values);
}

/// J from Bessel's integral, whose integrand is periodic, so that the trapezoidal rule is exact.
inline Exact bessel_integral(int order, Exact z) {
  constexpr int nodes = 160;
  Exact sum;
  for (int node = 0; node < nodes; ++node) {
    const Precise angle = 2 * numbers::pi_v<Precise> * node / nodes;
    sum += std::exp(Exact(0, 1) * (z * std::sin(angle) - order * angle));
  }
  return sum / Precise{nodes};
}

template <class T>
void check_identities() {
  std::vector<complex<T>> points;
  for (int p = 0; p < 300; ++p) {
    const complex<T> z = polar(static_cast<T>(0.02 * std::pow(1.025, p)), static_cast<T>(mix(p) % 6283) / 1000);
    points.emplace_back(p % 7 == 0 ? 0 : z.real(), p % 7 == 1 ? 0 : z.imag());
  }
  const std::vector<SpecialValues<T>> values = special_values(points);
  for (std::size_t p = 0; p < points.size(); ++p) {
    const SpecialValues<T>& at = values[p];
    const auto exact = [](complex<T> x) { return Exact(x.real(), x.imag()); };
    const Exact z = exact(points[p]), i(0, 1);
    const auto expect = [&](Exact got, Exact want, Precise size, const char* what) {
      EXPECT_LE(std::abs(got - want), 60 * epsilon_v<T> * size) << what << " at " << z;
    };
    const auto expect_wronskian = [&](const complex<T>* f, const complex<T>* g, Precise sign, Exact want) {
      const Exact a = exact(f[1]) * exact(g[0]), b = exact(f[0]) * exact(g[1]);
      expect(a + sign * b, want / z, std::abs(a) + std::abs(b), "a Wronskian");
    };
    expect_wronskian(at.i, at.k, 1, 1);
    expect_wronskian(at.j, at.y, -1, 2 / numbers::pi_v<Precise>);
    expect_wronskian(at.h1, at.h2, -1, -4 / numbers::pi_v<Precise> * i);
    for (const int n : {0, 1}) {
      const Precise size = abs(at.h1[n]) + abs(at.h2[n]);
      expect(exact(at.j[n]), bessel_integral(n, z), abs(at.j[0]) + abs(at.j[1]), "J");
      expect(exact(at.i[n]), bessel_integral(n, i * z) / (n == 0 ? 1 : i), abs(at.i[0]) + abs(at.i[1]), "I");
      expect(exact(at.h1[n]), exact(at.j[n]) + i * exact(at.y[n]), size, "H1");
      expect(exact(at.h2[n]), exact(at.j[n]) - i * exact(at.y[n]), size, "H2");
    }
    const Precise x = z.real();
    if (z.imag() == 0 && std::fabs(x) < 9) {
      const Precise scaled = std::exp(x * x) * std::erfc(x);
      expect(exact(at.erf), std::erf(x), std::fabs(std::erf(x)), "erf");
      expect(exact(at.erfcx), scaled, scaled, "erfcx");
    }
    // Beyond this the reference itself loses digits.
    if (0 < x && x < 20) expect(at.e1, -std::expint(-x), -std::expint(-x), "E1");
  }
}

TEST(SpecialFunctions, KeepTheirIdentitiesOverThePlane) {
  check_identities<float>();
  check_identities<double>();
}

TEST(SpecialFunctions, MatchATable) {
  // z, K0, Y1, H1 of order 0, erf and erfcx, from mpmath at 60 digits.
  const complex<double> table[][6] = {
      {{0.25, -0.5},
       {0.68460882780716164, 0.95190468833899157},
       {-0.79558160222477419, -0.92147693623700592},
       {1.8535955744513591, -0.38502790849970323},
       {0.35118665938138045, -0.57128662239433419},
       {0.63833739679142657, 0.32581483982634513}},
      {{-3.0, 0.0},
       {0.034739504386279248, -15.33346213144909},
       {-0.32467442479179998, -0.67811791705187292},
       {0.26005195490193344, 0.37685001001279038},
       {-0.99997790950300141, 0.0},
       {16205.988853999587, 0.0}},
      {{2.5, 4.0},
       {-0.010476720645977332, 0.045482320463935371},
       {6.0306514014214669, 7.1364485741297565},
       {0.0024084160260729001, 0.0061311336939828862},
       {1119.3677156394565, 1742.1085801923439},
       {0.066109876688862998, -0.10096237931312893}},
      {{-1.5, -6.0},
       {1.8644728525254487, 1.2881069038558267},
       {-10.607875471851848, 59.786137823969492},
       {26.170876319966616, -129.60443325916684},
       {37400415459473.591, -18985222355748.307},
       {-0.022971938258060468, 0.089400205248264931}},
      {{21.0, 0.125},
       {2.0448984878357035e-10, -2.6306597734265697e-11},
       {-0.032729164916620731, 0.021524978700171009},
       {0.0327260716077727, 0.15009922143950639},
       {1.0, 2.6709975119185349e-67},
       {0.026834867721802507, -0.00015937120170174096}},
      {{-20.0, 19.0},
       {26779076.277239834, -113024051.56561091},
       {-9780940.8853421367, -9204289.8877426377},
       {-8.4834362259147393e-10, -1.530630487715547e-11},
       {-1.0, 1.1191683788404505e-19},
       {1.6712211860830454e+17, 45429786042114177.0}},
  };
  for (const auto& row : table) {
    const SpecialValues<double> at = special_values<double>({row[0]})[0];
    const complex<double> got[] = {row[0], at.k[0], at.y[1], at.h1[0], at.erf, at.erfcx};
    for (int column = 1; column < 6; ++column)
      EXPECT_LE(abs(got[column] - row[column]), 1e-14 * abs(row[column])) << "column " << column << " at " << row[0];
  }
}

TEST(SpecialFunctions, PolesCutsAndTheEndsOfTheRange) {
  using Z = complex<double>;
  constexpr double infinity = infinity_v<double>;
  const auto at = special_values<double>({0, {-3, 0.0}, {-3, -0.0}, 712, 800, infinity, -infinity, NAN});
  EXPECT_TRUE(at[0].j[0] == 1 && at[0].i[1] == 0 && at[0].k[1] == infinity && at[0].y[0] == -infinity);
  EXPECT_TRUE(at[0].h1[0] == Z(1, -infinity) && at[0].h2[1] == Z(0, infinity) && at[0].e1 == infinity);
  EXPECT_TRUE(at[1].k[0] == conj(at[2].k[0]) && at[1].y[1] == conj(at[2].y[1]) && at[1].k[0].imag() < 0);
  EXPECT_NEAR(at[3].i[0].real() / 2.4684110577627524e+307, 1, 1e-14);
  EXPECT_TRUE(at[4].i[0] == infinity && at[4].k[0] == 0 && at[4].erf == 1 && at[4].e1 == 0);
  EXPECT_TRUE(at[5].erfcx == 0 && at[5].erf == 1 && at[6].erfcx == infinity && at[6].erf == -1);
  EXPECT_TRUE(isnan(at[7].y[0].real()) && isnan(at[7].erf.real()) && isnan(at[7].e1));
}

}  // namespace heddle::test
