// The part of a ufunc that runs at each call. Its subclass in _ufunc.py does what is rare.
#pragma once
#include <heddle/python/dlpack.hpp>

#include <cstring>
#include <unordered_map>

#include "broadcast.hpp"

namespace heddle::python::detail {

/// A ufunc's argument. The letters are those of a signature.
struct Argument {
  enum Form : char { array = 'a', number = 'n', python_number = 'p', huge_integer = 'h' };

  Form form = array;
  Loan loan;
  LoopOperand operand = {};

  /// Throws a Mismatch for anything but a Python number or an aligned array of numbers.
  Argument(const char* role, nb::handle given, bool is_output = false) {
    PyObject* const object = given.ptr();
    if (!is_output) {
      if (PyFloat_CheckExact(object)) {
        set(python_number, PyFloat_AS_DOUBLE(object));
        return;
      }
      if (PyComplex_CheckExact(object)) {
        set(python_number, complex<double>(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object)));
        return;
      }
      if (PyBool_Check(object)) {
        set(number, object == Py_True);
        return;
      }
      if (PyLong_CheckExact(object)) {
        int overflow = 0;
        set(python_number, static_cast<std::int64_t>(PyLong_AsLongLongAndOverflow(object, &overflow)));
        if (overflow != 0) set(huge_integer, PyLong_AsDouble(object));
        if (PyErr_Occurred() != nullptr) throw nb::python_error();
        return;
      }
    }
    loan = Loan(role, given);
    const Descriptor& lent = loan.array;
    if (lent.type.bytes == 0 || lent.type.bytes > 16)
      throw Mismatch(role + (" has elements of type " + lent.type.name() + '.'));
    if (!is_output && lent.rank == 0 && !lent.is_on_device()) {
      form = number;
      std::memcpy(operand.number, lent.data, lent.type.bytes);
    } else if (lent.size() != 0 && reinterpret_cast<std::uintptr_t>(lent.data) % lent.type.bytes != 0) {
      throw Mismatch(role + std::string(" is not aligned to the size of its elements."));
    }
  }

  void append_to(std::string& signature) const {
    signature += {form, static_cast<char>(loan.array.type.kind), static_cast<char>(loan.array.type.bytes)};
  }

 private:
  template <class T>
  void set(Form given, T value) {
    form = given;
    loan.array.type = foreign::element_type_of<T>();
    std::memcpy(operand.number, &value, sizeof value);
  }
};

class Ufunc {
 public:
  Ufunc(std::string label, std::size_t most_inputs) : label_(std::move(label)), most_inputs_(most_inputs) {}

  nb::object call(nb::handle self, const nb::args& given, nb::handle given_out) {
    std::size_t count = given.size();
    nb::object out = nb::borrow(given_out);
    if (count == most_inputs_ + 1 && out.is_none()) out = given[--count];
    if (nb::isinstance<nb::tuple>(out) && nb::len(out) == 1) out = out[0];

    std::vector<Argument> inputs;
    inputs.reserve(count);
    for (std::size_t k = 0; k < count; ++k) {
      try {
        inputs.emplace_back("An input", given[k]);
      } catch (const Mismatch&) {
        const nb::object converted = self.attr("_as_array")(given[k]);
        if (converted.is_none()) return self.attr("_call_traced")(given, given_out);
        inputs.emplace_back("An input", converted);
      }
    }

    Shape shape;
    std::size_t first_array = count;
    for (std::size_t k = count; k-- > 0;)
      if (inputs[k].form == Argument::array) shape.broadcast_with(inputs[first_array = k].loan.array);

    const bool makes_output = out.is_none();
    if (makes_output) {
      const bool has_array = first_array < count;
      const Compiled& compiled =
          find(self, inputs, has_array && inputs[first_array].loan.array.is_on_device(), nullptr);
      if (compiled.loop == nullptr) return self.attr("_call_in_parts")(count, given, out);
      out =
          make_output(self, has_array ? given[first_array] : nb::handle(Py_None), shape, compiled.result_type, inputs);
    }
    const Argument output("out", out, true);
    const Descriptor& results = output.loan.array;
    require_fit(results, shape);
    for (std::size_t k = 0; k < count; ++k) {
      if (inputs[k].form != Argument::array) continue;
      if (inputs[k].loan.device != output.loan.device)
        throw Mismatch("The arrays are not all on one device. Move those on the host to the GPU, or the reverse.");
      if (!makes_output && results.size() != 0 && may_overlap(results, inputs[k].loan.array, shape))
        inputs[k] = Argument("An input", self.attr("_copy")(given[k]));
    }
    const Compiled& compiled = find(self, inputs, results.is_on_device(), makes_output ? nullptr : &output);
    if (compiled.loop == nullptr) return self.attr("_call_in_parts")(count, given, out);
    run(compiled, shape, results, inputs);
    return makes_output && first_array == count ? out[nb::tuple()] : out;
  }

 private:
  /// A Python integer must fit each type that it is converted to.
  struct Range {
    std::size_t input;
    std::int64_t least;
    std::int64_t greatest;
  };
  struct Compiled {
    Loop loop;
    nb::object result_type;
    std::vector<Range> ranges = {};
  };

  const Compiled& find(nb::handle self, const std::vector<Argument>& inputs, bool is_on_device,
                       const Argument* output) {
    std::string signature{is_on_device ? 'd' : 'h', output != nullptr ? 'o' : '-'};
    for (const Argument& input : inputs) input.append_to(signature);
    if (output != nullptr) output->append_to(signature);
    if (const auto known = loops_.find(signature); known != loops_.end()) return known->second;

    const auto describe = [](const Argument& argument) {
      const char form[] = {argument.form, '\0'};
      return nb::make_tuple(form, argument.loan.array.type.name().c_str());
    };
    nb::list described;
    for (const Argument& input : inputs) described.append(describe(input));
    const nb::object made = self.attr("_compile")(described, is_on_device,
                                                  output != nullptr ? describe(*output)[1] : nb::object(nb::none()));
    Compiled compiled{reinterpret_cast<Loop>(PyLong_AsVoidPtr(nb::object(made[0]).ptr())), made[1]};
    for (const nb::handle range : made[2])
      compiled.ranges.push_back(
          {nb::cast<std::size_t>(range[0]), nb::cast<std::int64_t>(range[1]), nb::cast<std::int64_t>(range[2])});
    return loops_.try_emplace(signature, std::move(compiled)).first->second;
  }

  /// In Fortran's order if an input of the full shape is, and else in C's.
  static nb::object make_output(nb::handle self, nb::handle like, const Shape& shape, nb::handle type,
                                const std::vector<Argument>& inputs) {
    static PyObject* const empty = nb::getattr(nb::module_::import_("numpy"), "empty").release().ptr();
    const nb::object extents = nb::steal(PyTuple_New(shape.rank));
    for (int r = 0; r < shape.rank; ++r) PyTuple_SET_ITEM(extents.ptr(), r, PyLong_FromLongLong(shape.extents[r]));
    const bool is_fortran_order =
        shape.rank > 1 && std::ranges::any_of(inputs, [&](const Argument& input) {
          const Descriptor& array = input.loan.array;
          return shape.is_that_of(array) && array.strides[0] == 1 && array.strides[shape.rank - 1] > 1;
        });
    if (!is_fortran_order && std::string_view(Py_TYPE(like.ptr())->tp_name) == "numpy.ndarray")
      return nb::handle(empty)(extents, type);
    return self.attr("_empty")(like, extents, type, is_fortran_order);
  }

  /// The output may be larger than the inputs, which are then repeated.
  static void require_fit(const Descriptor& results, Shape& shape) {
    if (results.is_read_only) throw Mismatch("out is read-only, and must be writable.");
    shape.broadcast_with(results);
    if (!shape.is_that_of(results))
      throw std::invalid_argument("out has the shape " + foreign::tuple_of(results.extents, results.rank) +
                                  ", and the result has " + shape.text() + '.');
    for (int r = 0; r < results.rank; ++r)
      if (results.extents[r] > 1 && results.strides[r] == 0 && results.size() != 0)
        throw Mismatch("out has a layout that repeats its elements.");
  }

  void run(const Compiled& compiled, const Shape& shape, const Descriptor& results,
           const std::vector<Argument>& inputs) const {
    for (const Range& range : compiled.ranges) {
      std::int64_t value = 0;
      std::memcpy(&value, inputs[range.input].operand.number, sizeof value);
      if (value < range.least || value > range.greatest)
        throw std::overflow_error("The Python integer " + std::to_string(value) +
                                  " does not fit the type of the array that it meets.");
    }
    if (results.size() == 0) return;
    std::vector<LoopOperand> operands(inputs.size() + 1);
    std::vector<const Descriptor*> arrays(inputs.size() + 1, &results);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      operands[k + 1] = inputs[k].operand;
      arrays[k + 1] = inputs[k].form == Argument::array ? &inputs[k].loan.array : nullptr;
    }
    const nb::gil_scoped_release others_may_run;
    Walk(shape, arrays).launch(compiled.loop, label_.c_str(), operands);
  }

  std::string label_;
  std::size_t most_inputs_;
  std::unordered_map<std::string, Compiled> loops_;
};

}  // namespace heddle::python::detail
