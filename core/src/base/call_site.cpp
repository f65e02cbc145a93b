#include <heddle/base/call_site.hpp>

#include <cstdio>
#include <cstring>

namespace heddle::detail {

std::size_t SiteLabel::write(CallSite site) {
  const char* const slash = std::strrchr(site.file, '/');
  return std::snprintf(text_, sizeof(text_), "%.80s:%d", slash != nullptr ? slash + 1 : site.file, site.line);
}

}  // namespace heddle::detail
