// Borrows a Python library's array through DLPack, and lends it a view.
#pragma once
#include <heddle/base/device_failure.hpp>
#include <heddle/core.hpp>
#include <heddle/foreign/descriptor.hpp>

#include <nanobind/ndarray.h>

namespace heddle::python::detail {

namespace nb = nanobind;
using foreign::Descriptor, foreign::Memory, foreign::Mismatch;
using Tensor = nb::dlpack::dltensor;

// The parts of DLPack 1 that nanobind does not declare.
struct VersionedTensor {
  std::uint32_t major, minor;
  void* context;
  void (*deleter)(VersionedTensor*);
  std::uint64_t flags;
  Tensor tensor;
};
struct ExchangeTable {
  std::uint32_t major, minor;
  void *older_table, *allocate, *from_object, *to_object;
  int (*describe)(void* object, Tensor* tensor);
  int (*current_stream)(int device_type, std::int32_t device, void** stream);
};

inline constexpr bool has_gpu = !operands::runs_on_host<DefaultExecutionSpace>;
inline constexpr bool is_rocm = std::string_view(DefaultExecutionSpace::name()) == "HIP";
/// The check back end's memory is DLPack's "extension device", which no other library takes.
inline constexpr int gpu_type = is_rocm                                                     ? nb::device::rocm::value
                                : std::string_view(DefaultExecutionSpace::name()) == "Cuda" ? nb::device::cuda::value
                                                                                            : 12;

/// Made once, and never released, as the interpreter may have gone by then.
inline PyObject* interned(const char* text) { return PyUnicode_InternFromString(text); }

inline Memory memory_of(int device_type) {
  using namespace nb::device;
  if (device_type == cpu::value) return Memory::host;
  if (device_type == cuda_host::value || device_type == rocm_host::value) return Memory::pinned;
  if (has_gpu && device_type == gpu_type) return Memory::device;
  if (has_gpu && device_type == cuda_managed::value) return Memory::shared;
  throw Mismatch(std::string("is on the wrong device: it is on a GPU that this Heddle, built for ") +
                 DefaultExecutionSpace::name() + ", cannot reach.");
}

/// Heddle looks for a view's device only among those that it has opened.
template <class Queue = DefaultExecutionSpace>
void open_device([[maybe_unused]] int device) {
  if constexpr (heddle::detail::HasDevices<Queue>) Queue::default_on(device);
}

template <class Queue = DefaultExecutionSpace>
int device_holding([[maybe_unused]] const Descriptor& array) {
  if constexpr (heddle::detail::HasDevices<Queue>)
    if (array.is_on_device()) return heddle::detail::queue_at<Queue>(array.data).device_id();
  return 0;
}

/// An array that is borrowed for the length of a call.
///
/// Heddle's queues are ordered with the GPU's default stream, so that is the stream that the lender is told of. A
/// lender that works on another stream would not wait for Heddle afterwards, so the loan then ends with a fence.
class Loan {
 public:
  Descriptor array;
  int device = -1;

  Loan() = default;
  /// Throws a Mismatch that names the array by its `role`.
  Loan(const char* role, nb::handle lender) {
    try {
      if (!borrow_by_table(lender)) borrow_by_capsule(lender);
    } catch (const Mismatch& mismatch) {
      throw Mismatch(role + std::string(" ") + mismatch.what());
    }
  }
  Loan(Loan&& other) noexcept { *this = std::move(other); }
  Loan& operator=(Loan&& other) noexcept {
    std::swap(array, other.array);
    std::swap(device, other.device);
    std::swap(keeper_, other.keeper_);
    std::swap(must_fence_, other.must_fence_);
    return *this;
  }
  ~Loan() {
    if (must_fence_) heddle::detail::postponing_errors(heddle::detail::Callback([] { heddle::fence(); }));
  }

  /// Lets views of `array` outlive the call.
  void share() {
    array.owner = {"", keeper_.inc_ref().ptr(), 0, [](void* keeper, std::size_t /*bytes*/) {
                     if (!nb::is_alive()) return;
                     const nb::gil_scoped_acquire lock;
                     nb::handle(static_cast<PyObject*>(keeper)).dec_ref();
                   }};
  }

 private:
  /// PyTorch's `__dlpack__` takes microseconds, and its table of C functions does not. But only the former refuses a
  /// tensor that needs a gradient or is conjugated lazily.
  bool borrow_by_table(nb::handle lender) {
    static PyObject *const table_name = interned("__dlpack_c_exchange_api__"), *const gradient =
                                                                                   interned("requires_grad");
    if (PyType_HasFeature(Py_TYPE(lender.ptr()), Py_TPFLAGS_HEAPTYPE) == 0) return false;
    const nb::object capsule = nb::getattr(lender, table_name, nb::handle());
    if (!capsule || PyCapsule_IsValid(capsule.ptr(), "dlpack_exchange_api") == 0) return false;
    const auto* table = static_cast<const ExchangeTable*>(PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
    if (table->major != 1 || table->describe == nullptr || !nb::getattr(lender, gradient, nb::handle()).is(Py_False))
      return false;
    Tensor tensor;
    if (table->describe(lender.ptr(), &tensor) != 0) return PyErr_Clear(), false;
    describe(tensor);
    void* stream = nullptr;
    if (array.is_on_device() && table->current_stream(tensor.device.device_type, device, &stream) != 0)
      throw nb::python_error();
    keeper_ = nb::borrow(lender);
    is_on_default_stream_ = array.is_on_device() && stream == nullptr;
    return stream == nullptr && array.type.kind != foreign::Kind::complex;
  }

  void borrow_by_capsule(nb::handle lender) {
    if (is_from("MaskedArray", lender))
      throw Mismatch("is a masked array, whose mask would be ignored. Pass its filled().");
    keeper_ = request_capsule(lender);
    if (PyCapsule_IsValid(keeper_.ptr(), "dltensor_versioned") != 0) {
      const auto* lent = static_cast<const VersionedTensor*>(PyCapsule_GetPointer(keeper_.ptr(), "dltensor_versioned"));
      describe(lent->tensor);
      array.is_read_only = (lent->flags & 1) != 0;
    } else if (const void* lent = PyCapsule_GetPointer(keeper_.ptr(), "dltensor")) {
      describe(*static_cast<const Tensor*>(lent));
    } else {
      throw nb::python_error();
    }
    must_fence_ = array.is_on_device() && !is_on_default_stream_;
  }

  nb::object request_capsule(nb::handle lender) {
    static PyObject *const method = interned("__dlpack__"), *const where = interned("__dlpack_device__"),
                           *const version = nb::make_tuple(1, 0).release().ptr(),
                           *const stream_alone = PyTuple_Pack(1, interned("stream")),
                           *const stream_and_version = PyTuple_Pack(2, interned("stream"), interned("max_version"));
    try {
      nb::object stream = nb::none();
      if (has_gpu && !is_from("numpy.", lender)) {
        if (is_from("cupy.", lender)) is_on_default_stream_ = is_cupy_on_default_stream();
        // -1 spares the lender an event, which costs microseconds.
        if (is_on_default_stream_)
          stream = nb::int_(-1);
        else if (memory_of(nb::cast<int>(lender.attr(where)()[0])) >= Memory::device)
          stream = nb::int_(is_rocm ? 0 : 1);
      }
      PyObject* const arguments[] = {lender.ptr(), stream.ptr(), version};
      PyObject* capsule = PyObject_VectorcallMethod(method, arguments, 1, stream_and_version);
      if (capsule == nullptr && PyErr_ExceptionMatches(PyExc_TypeError) != 0) {
        PyErr_Clear();  // DLPack had no versions at first.
        capsule = PyObject_VectorcallMethod(method, arguments, 1, stream_alone);
      }
      if (capsule == nullptr) throw nb::python_error();
      return nb::steal(capsule);
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_Exception)) throw;
      throw Mismatch(std::string("is a ") + nb::inst_name(lender).c_str() +
                     ", and cannot be shared through DLPack: " + nb::str(error.value()).c_str());
    }
  }

  /// Only a class that is written in C has its package in its name, and CuPy's array derives from one.
  static bool is_from(std::string_view package, nb::handle lender) {
    for (const PyTypeObject* type = Py_TYPE(lender.ptr()); type != nullptr; type = type->tp_base)
      if (std::string_view(type->tp_name).starts_with(package)) return true;
    return false;
  }

  static bool is_cupy_on_default_stream() {
    static PyObject *const current =
                               nb::getattr(nb::module_::import_("cupy.cuda"), "get_current_stream").release().ptr(),
                           *const pointer = interned("ptr");
    return nb::cast<std::uintptr_t>(nb::handle(current)().attr(pointer)) == 0;
  }

  void describe(const Tensor& tensor) {
    if (tensor.ndim > max_rank)
      throw Mismatch("has rank " + std::to_string(tensor.ndim) + ", and Heddle takes at most 8.");
    array.data = static_cast<char*>(tensor.data) + tensor.byte_offset;
    array.type = {static_cast<foreign::Kind>(tensor.dtype.code), tensor.dtype.bits * tensor.dtype.lanes / 8};
    array.rank = tensor.ndim;
    array.memory = memory_of(tensor.device.device_type);
    for (Index r = array.rank - 1, packed = 1; r >= 0; packed *= array.extents[r--]) {
      array.extents[r] = tensor.shape[r];
      array.strides[r] = tensor.strides != nullptr ? tensor.strides[r] : packed;
    }
    if (array.is_on_device()) open_device(device = tensor.device.device_id);
  }

  nb::object keeper_;  // A capsule that has not been used releases its array when it goes.
  bool is_on_default_stream_ = false;
  bool must_fence_ = false;
};

template <class... Traits>
nb::object lend_as(const Descriptor& array, int device) {
  using heddle::detail::Allocation;
  const nb::capsule owner(new Allocation(array.owner),
                          [](void* kept) noexcept { delete static_cast<Allocation*>(kept); });
  std::size_t extents[max_rank] = {};
  for (int r = 0; r < array.rank; ++r) extents[r] = static_cast<std::size_t>(array.extents[r]);
  const nb::dlpack::dtype type{static_cast<std::uint8_t>(array.type.kind),
                               static_cast<std::uint8_t>(8 * array.type.bytes), 1};
  const int device_type = array.is_on_device() ? gpu_type : nb::device::cpu::value;
  return nb::cast(
      nb::ndarray<Traits...>(array.data, array.rank, extents, owner, array.strides, type, device_type, device),
      nb::rv_policy::reference);
}

/// A NumPy array, or for a GPU's memory an object that any library's `from_dlpack` takes. It waits, as the reader may
/// be on any stream.
inline nb::object lend(const Descriptor& array) {
  heddle::fence();
  const bool is_on_device = array.is_on_device();
  const int device = device_holding(array);
  if (array.is_read_only)
    return is_on_device ? lend_as<nb::array_api, nb::ro>(array, device) : lend_as<nb::numpy, nb::ro>(array, device);
  return is_on_device ? lend_as<nb::array_api>(array, device) : lend_as<nb::numpy>(array, device);
}

}  // namespace heddle::python::detail
