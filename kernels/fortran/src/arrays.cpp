// The memory of each device_array, and its copies and fills.
#include <heddle/fortran.hpp>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

namespace heddle::fortran::detail {
namespace {

using foreign::Descriptor, foreign::ElementType, foreign::Kind, foreign::Mismatch, foreign::tuple_of;

/// Fortran copies a handle with no word to us, as `allocate(source=)` does. A number that is never reused makes a stale
/// copy an error, where a pointer would be a crash.
struct Registry {
  std::mutex mutex;
  std::map<Handle, Descriptor> arrays;
  std::int64_t latest = 0;
};

Registry& registry() {
  static auto* const never_destroyed = new Registry;
  return *never_destroyed;
}

Descriptor find(Handle handle) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().arrays.find(handle);
  return found == registry().arrays.end() ? Descriptor{.rank = -1} : found->second;
}

void release(Handle& handle) {
  const std::scoped_lock lock(registry().mutex);
  registry().arrays.erase(std::exchange(handle, Handle{}));
}

/// Only the type and the shape.
Descriptor shape_of(const CFI_cdesc_t* array) {
  if (array->base_addr == nullptr) throw Mismatch("The Fortran array is not allocated.");
  if (array->version != CFI_VERSION)
    throw Mismatch(
        "The Fortran array did not come with a C descriptor. Declare the kernel in an interface block of its own, with "
        "bind(c), and give the argument an assumed shape.");
  if (array->rank > max_rank) throw Mismatch("The Fortran array has a rank above 8.");
  const int code = array->type & CFI_type_mask;
  const Kind kind = code == CFI_type_Integer   ? Kind::integer
                    : code == CFI_type_Real    ? Kind::real
                    : code == CFI_type_Complex ? Kind::complex
                                               : Kind::boolean;
  if (kind == Kind::boolean && (code != CFI_type_Logical || array->elem_len != 1))
    throw Mismatch("The Fortran array's elements must be integer, real, complex or logical(c_bool).");
  Descriptor described{array->base_addr, {kind, static_cast<int>(array->elem_len)}, array->rank};
  if (array->rank > 0 && array->dim[array->rank - 1].extent == -1)
    throw Mismatch("The Fortran array has an assumed size. Pass a section of it, with its bounds.");
  // An empty section may have a negative extent.
  for (int r = 0; r < array->rank; ++r) described.extents[r] = std::max<Index>(array->dim[r].extent, 0);
  return described;
}

bool are_alike(const Descriptor& a, const Descriptor& b) {
  return a.type == b.type && a.rank == b.rank && std::equal(a.extents, a.extents + a.rank, b.extents);
}

template <class Space = DefaultExecutionSpace>
View<char*, Space> bytes_of(const Descriptor& array) {
  return View<char*, Space>(static_cast<char*>(array.data), array.size() * array.type.bytes);
}

/// Calls `f` with a zero of the type.
template <class F>
void with_type(ElementType type, const F& f) {
  const auto is = [&]<class T>(T zero) { return type == foreign::element_type_of<T>() && (f(zero), true); };
  if (!is(0.0) && !is(0.0F) && !is(complex<double>()) && !is(complex<float>()) && !is(std::int32_t()) &&
      !is(std::int64_t()))
    throw Mismatch("A device_array holds integers, reals or complex numbers of kind 4 or 8, and not " + type.name() +
                   '.');
}

/// Gives the array this type and shape, unless it has them. Its old memory goes only when the new is there.
Descriptor reshape(Handle& handle, Descriptor wanted) {
  if (const Descriptor old = find(handle); are_alike(old, wanted)) return old;
  with_type(wanted.type, [](auto /*zero*/) {});
  Index count = 1;
  for (int r = 0; r < wanted.rank; ++r) {
    wanted.strides[r] = count;
    if (__builtin_mul_overflow(count, wanted.extents[r], &count) || count > finite_max_v<Index> / 16)
      throw Error("A device_array of the shape " + tuple_of(wanted.extents, wanted.rank) + " is too large.");
  }
  const View<char*> memory(view_alloc(WithoutInitializing, "device_array"), count * wanted.type.bytes);
  wanted.data = memory.data();
  wanted.owner = memory.allocation();
  wanted.memory = foreign::memory_of<DefaultExecutionSpace>();
  release(handle);
  const std::scoped_lock lock(registry().mutex);
  handle = Handle{++registry().latest};
  return registry().arrays[handle] = wanted;
}

void fill(const Descriptor& array, const Descriptor& value) {
  with_type(array.type, [&]<class T>(T element) {
    with_type(value.type, [&]<class Given>(Given given) {
      std::memcpy(static_cast<void*>(&given), value.data, sizeof given);
      if constexpr (operands::Complex<T> && operands::Complex<Given>)
        element = T(given);
      else
        element = T(static_cast<operands::part_of<T>>(operands::real_part(given)));
    });
    deep_copy(View<T*>(static_cast<T*>(array.data), array.size()), element);
  });
}

/// Calls `copy(element, packed)` for each element of a section, which may run backwards or be part of a derived type.
template <class Copy>
void for_each_element(const CFI_cdesc_t* section, Index count, char* packed, const Copy& copy) {
  char* element = static_cast<char*>(section->base_addr);
  Index indices[max_rank] = {};
  for (Index k = 0; k < count; ++k, packed += section->elem_len) {
    copy(element, packed);
    for (int r = 0; r < section->rank; ++r) {
      element += section->dim[r].sm;
      if (++indices[r] < section->dim[r].extent) break;
      element -= std::exchange(indices[r], 0) * section->dim[r].sm;
    }
  }
}

bool is_packed(const CFI_cdesc_t* array) {
  auto stride = static_cast<Index>(array->elem_len);
  for (int r = 0; r < array->rank; stride *= array->dim[r++].extent)
    if (array->dim[r].extent > 1 && array->dim[r].sm != stride) return false;
  return true;
}

void upload(const CFI_cdesc_t* host, Handle& handle) {
  Descriptor from = shape_of(host);
  if (from.rank == 0) return fill(descriptor_of("The device_array", handle), from);
  std::vector<char> packed;
  if (!is_packed(host)) {
    packed.resize(bytes_of(from).size());
    for_each_element(host, from.size(), packed.data(),
                     [&](char* element, char* to) { std::memcpy(to, element, host->elem_len); });
    from.data = packed.data();
  }
  deep_copy(bytes_of(reshape(handle, from)), bytes_of<HostSpace>(from));
}

void download(Handle handle, const CFI_cdesc_t* host) {
  const Descriptor from = descriptor_of("The device_array", handle), to = shape_of(host);
  if (!are_alike(from, to))
    throw Mismatch("The device_array is " + from.type.name() + " of the shape " + tuple_of(from.extents, from.rank) +
                   ", and the Fortran array is " + to.type.name() + " of the shape " + tuple_of(to.extents, to.rank) +
                   '.');
  if (is_packed(host)) return deep_copy(bytes_of<HostSpace>(to), bytes_of(from));
  std::vector<char> packed(bytes_of(from).size());
  deep_copy(View<char*, HostSpace>(packed.data(), packed.size()), bytes_of(from));
  for_each_element(host, to.size(), packed.data(),
                   [&](char* element, char* next) { std::memcpy(element, next, host->elem_len); });
}

}  // namespace

Descriptor descriptor_of(const CFI_cdesc_t* array) {
  Descriptor described = shape_of(array);
  for (int r = 0; r < array->rank; ++r) {
    described.strides[r] = array->dim[r].sm / described.type.bytes;
    if (described.extents[r] > 1 && (array->dim[r].sm < 0 || array->dim[r].sm % described.type.bytes != 0))
      throw Mismatch(
          "The Fortran array has a layout that no view has: it runs backwards, or steps by part of an element. Declare "
          "the argument `contiguous`, and Fortran will pass a copy.");
  }
  return described;
}

Descriptor descriptor_of(const char* role, Handle handle) {
  Descriptor array = find(handle);
  if (array.rank < 0) throw Mismatch(role + std::string(" is not allocated."));
  return array;
}

void report(const char* message, int* stat, CFI_cdesc_t* errmsg) {
  if (stat != nullptr) *stat = message == nullptr ? 0 : 1;
  if (message == nullptr) return;
  if (stat == nullptr) {
    std::fprintf(stderr, "heddle: %s\n", message);
    std::exit(1);  // Which flushes Fortran's files.
  }
  if (errmsg == nullptr) return;
  std::string text = message;
  text.resize(errmsg->elem_len, ' ');
  text.copy(static_cast<char*>(errmsg->base_addr), text.size());
}

extern "C" {

void heddle_allocate(Handle* handle, const CFI_cdesc_t* mold, int rank, const Index* extents, int* stat,
                     CFI_cdesc_t* errmsg) {
  guarded(stat, errmsg, [&] {
    if (rank < 1 || rank > max_rank) throw Mismatch("A device_array has a rank of 1 to 8.");
    Descriptor wanted{.type = shape_of(mold).type, .rank = rank};
    for (int r = 0; r < rank; ++r) wanted.extents[r] = std::max<Index>(extents[r], 0);
    deep_copy(bytes_of(reshape(*handle, wanted)), 0);
  });
}

void heddle_release(Handle* handle) { release(*handle); }

/// The rank is -1 if the array is not allocated.
void heddle_shape(Handle handle, int* rank, Index* extents) {
  const Descriptor array = find(handle);
  *rank = array.rank;
  std::ranges::copy(array.extents, extents);
}

void heddle_upload(const CFI_cdesc_t* host, Handle* handle, int* stat, CFI_cdesc_t* errmsg) {
  guarded(stat, errmsg, [&] { upload(host, *handle); });
}

void heddle_download(Handle handle, const CFI_cdesc_t* host, int* stat, CFI_cdesc_t* errmsg) {
  guarded(stat, errmsg, [&] { download(handle, host); });
}

/// Fortran assigns a list one element at a time, from copies of the handles. So `to` gets a new handle, and a later
/// element that would read its overwritten values finds the old one gone.
void heddle_assign(Handle from, Handle* to) {
  guarded([&] {
    if (from == *to) return;
    Handle copy{};
    if (from != Handle{}) {
      const Descriptor source = find(from);
      if (source.rank < 0)
        throw Error(
            "A device_array was freed before it was read. If the two sides of an assignment share elements, assign "
            "them one by one.");
      deep_copy(bytes_of(reshape(copy, source)), bytes_of(source));
    }
    release(*to);
    *to = copy;
  });
}

void heddle_fence(int* stat, CFI_cdesc_t* errmsg) {
  guarded(stat, errmsg, [] { heddle::fence(); });
}

}  // extern "C"
}  // namespace heddle::fortran::detail
