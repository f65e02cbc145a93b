#include <heddle/foreign/descriptor.hpp>

namespace heddle::foreign {
namespace {

std::string name_of(Memory memory) {
  constexpr const char* names[] = {"host", "pinned host", "GPU", "managed"};
  return names[static_cast<int>(memory)] + std::string(" memory");
}

bool can_stand_for(Memory given, Memory wanted) {
  return given == wanted || (given == Memory::pinned && wanted == Memory::host) ||
         (given == Memory::shared && wanted == Memory::device);
}

[[noreturn]] void refuse(const char* role, const std::string& fault) { throw Mismatch(role + (' ' + fault)); }

void require_usable_strides(const char* role, const Descriptor& array, bool is_written) {
  for (int r = 0; r < array.rank; ++r) {
    if (array.extents[r] > 1 && array.strides[r] < 0)
      refuse(role, "has a layout that runs backwards, with strides of " + tuple_of(array.strides, array.rank) +
                       " elements, and a view's cannot. Pass a contiguous copy.");
    if (array.extents[r] > 1 && array.strides[r] == 0 && is_written)
      refuse(role, "has a layout that repeats its elements, as a broadcast does, and so cannot be written.");
  }
}

}  // namespace

std::string ElementType::name() const {
  constexpr const char* kinds[] = {"int", "uint", "float", "opaque", "bfloat", "complex"};
  if (kind == Kind::boolean) return "bool";
  return (kind < Kind::boolean ? kinds[static_cast<int>(kind)] : "opaque") + std::to_string(8 * bytes);
}

std::string tuple_of(const Index* numbers, int count) {
  std::string text = "(";
  for (int r = 0; r < count; ++r) text += (r == 0 ? "" : ", ") + std::to_string(numbers[r]);
  return text + (count == 1 ? ",)" : ")");
}

void require(const char* role, const Descriptor& array, const Wanted& wanted) {
  if (array.type != wanted.type)
    refuse(role, "has elements of type " + array.type.name() + ", and must have " + wanted.type.name() + '.');
  if (array.rank != wanted.rank)
    refuse(role,
           "has rank " + std::to_string(array.rank) + ", and must have rank " + std::to_string(wanted.rank) + '.');
  for (int r = 0; r < array.rank; ++r)
    if (wanted.static_extents[r] != 0 && wanted.static_extents[r] != array.extents[r])
      refuse(role, "has the shape " + tuple_of(array.extents, array.rank) + ", and must have an extent of " +
                       std::to_string(wanted.static_extents[r]) + " in dimension " + std::to_string(r) +
                       ", counted from 0.");
  if (!can_stand_for(array.memory, wanted.memory))
    refuse(role, "is on the wrong device: it is in " + name_of(array.memory) + ", and must be in " +
                     name_of(wanted.memory) + '.');
  if (array.is_read_only && wanted.is_written) refuse(role, "is read-only, and must be writable.");
  if (array.size() == 0) return;
  if (reinterpret_cast<std::uintptr_t>(array.data) % wanted.alignment != 0)
    refuse(role, "is not aligned to " + std::to_string(wanted.alignment) + " bytes. Pass a copy.");
  require_usable_strides(role, array, wanted.is_written);
}

void fail_layout(const char* role, const Descriptor& array, const char* layout) {
  refuse(role, "has the shape " + tuple_of(array.extents, array.rank) + " and strides of " +
                   tuple_of(array.strides, array.rank) + " elements, and must have the layout " + layout +
                   ". Pass a copy in that order, or give the view LayoutStride.");
}

void fail_blas_type(const char* role, ElementType type) {
  refuse(role, "has elements of type " + type.name() + ", and must have float32, float64, complex64 or complex128.");
}

void fail_complex_coefficient(const char* role) { refuse(role, "is complex, and the arrays are real."); }

}  // namespace heddle::foreign
