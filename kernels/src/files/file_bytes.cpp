#include "file_bytes.hpp"

#include <heddle/base/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>

namespace heddle::files {
namespace {

namespace fs = std::filesystem;

template <class Result>
Result or_throw(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

class OutputFile {
 public:
  explicit OutputFile(int descriptor) : descriptor_(or_throw(descriptor)) {}
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  int descriptor() const { return descriptor_; }

  void write_and_close(Pieces pieces, bool syncs = false) {
    for (std::string_view bytes : pieces)
      while (!bytes.empty())
        if (const ssize_t count = write(descriptor_, bytes.data(), bytes.size()); count >= 0 || errno != EINTR)
          bytes.remove_prefix(or_throw(count));
    if (syncs) or_throw(fsync(descriptor_));
    or_throw(close(std::exchange(descriptor_, -1)));
  }

 private:
  int descriptor_;
};

/// Such as /proc/self/fd/1, to which /dev/stdout leads. It stands for a file that is open, which a rename would strand.
bool names_a_descriptor(const fs::path& path) {
  const fs::path folder = fs::canonical(path.parent_path());
  return folder.filename() == "fd" && folder.native().starts_with("/proc/");
}

/// Unlike fs::canonical, this follows a link whose target is yet to be made.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path) && !names_a_descriptor(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

/// `old` is null if there is no file yet.
void write_beside_and_rename(const fs::path& target, const struct stat* old, Pieces bytes) {
  // A rename would replace even a file that is read-only.
  if (old != nullptr) or_throw(faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS));
  const fs::path temporary =
      target.parent_path() / (".heddle-" + std::to_string(getpid()) + '-' + std::to_string(std::random_device()()));
  OutputFile file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old != nullptr ? 0600 : 0666));
  try {
    if (old != nullptr) {
      // Only root may give a file away, but anyone in its group can keep that.
      [[maybe_unused]] const bool has_group = fchown(file.descriptor(), old->st_uid, old->st_gid) == 0 ||
                                              fchown(file.descriptor(), geteuid(), old->st_gid) == 0;
      // A file system with no permissions refuses this.
      fchmod(file.descriptor(), old->st_mode & ALLPERMS);
    }
    file.write_and_close(bytes, old != nullptr);
    fs::rename(temporary, target);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

std::string read_bytes(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  // A pipe has no size, and then the text grows as it comes.
  std::error_code no_size;
  if (const auto size = fs::file_size(path, no_size); !no_size) bytes.reserve(size);
  std::array<char, 1 << 16> piece;
  while (file.read(piece.data(), piece.size()) || file.gcount() != 0) bytes.append(piece.data(), file.gcount());
  if (!file.eof()) heddle::detail::fail("%s cannot be read: %s.", path.c_str(), std::strerror(errno));
  return bytes;
}

void write_bytes(const std::string& path, Pieces bytes) try {
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  // That includes a loop of links.
  if (!exists && errno != ENOENT) or_throw(-1);
  const fs::path target = follow_links(fs::absolute(path));
  const bool is_open = names_a_descriptor(target);
  if (is_open && (target.filename() == "1" || target.filename() == "2")) {
    // Opening it afresh would cut off what the program has printed.
    std::fflush(nullptr);
    OutputFile(dup(std::stoi(target.filename()))).write_and_close(bytes);
  } else if (is_open || (exists && !S_ISREG(old.st_mode))) {
    OutputFile(open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC)).write_and_close(bytes);
  } else {
    write_beside_and_rename(target, exists ? &old : nullptr, bytes);
  }
} catch (const std::system_error& error) {
  heddle::detail::fail(
      "%s cannot be written: %s.%s", path.c_str(), error.code().message().c_str(),
      error.code() == std::errc::permission_denied ? " The file and its folder must be writable." : "");
}

}  // namespace heddle::files
