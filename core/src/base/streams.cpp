#include <heddle/base/complex.hpp>

#include <sstream>

namespace heddle::detail {

template <class Char>
std::basic_ostream<Char>& write_whole(std::basic_ostream<Char>& out, const void* value,
                                      void (*format)(std::basic_ostream<Char>&, const void*)) {
  std::basic_ostringstream<Char> text;
  text.imbue(out.getloc());
  text.flags(out.flags());
  text.precision(out.precision());
  format(text, value);
  return out << text.str();
}

template std::ostream& write_whole(std::ostream&, const void*, void (*)(std::ostream&, const void*));
template std::wostream& write_whole(std::wostream&, const void*, void (*)(std::wostream&, const void*));

}  // namespace heddle::detail
