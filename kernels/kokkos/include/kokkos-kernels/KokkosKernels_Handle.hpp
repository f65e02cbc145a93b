// Kokkos Kernels' handle, which keeps what a symbolic phase has found for the numeric one. Heddle has one algorithm for
// each routine, so the choices among them are accepted and have no effect.
#pragma once
#include <KokkosKernels_default_types.hpp>
#include <KokkosSparse_CrsMatrix.hpp>

#include <memory>

namespace KokkosSparse {

enum SPGEMMAlgorithm {
  SPGEMM_KK,
  SPGEMM_KK_DENSE,
  SPGEMM_KK_MEMORY,
  SPGEMM_KK_LP,
  SPGEMM_DEFAULT,
  SPGEMM_DEBUG,
  SPGEMM_SERIAL
};

namespace Experimental {
enum class SPTRSVAlgorithm { SEQLVLSCHD_RP, SEQLVLSCHD_TP1, SEQLVLSCHD_TP1CHAIN, SPTRSV_CUSPARSE };
}

}  // namespace KokkosSparse

namespace KokkosGraph {

enum ColoringAlgorithm {
  COLORING_DEFAULT,
  COLORING_SERIAL,
  COLORING_VB,
  COLORING_VBBIT,
  COLORING_VBCS,
  COLORING_VBD,
  COLORING_VBDBIT,
  COLORING_EB
};
enum GraphColoringAlgorithmDistance2 {
  COLORING_D2_DEFAULT,
  COLORING_D2_SERIAL,
  COLORING_D2_VB,
  COLORING_D2_VB_BIT,
  COLORING_D2_VB_BIT_EF,
  COLORING_D2_NB_BIT
};

}  // namespace KokkosGraph

namespace KokkosKernels::Experimental {

#define HEDDLE_SUB_HANDLE(name, Type)                                                                              \
  Type* get_##name##_handle() const { return name##_.get(); }                                                      \
  void destroy_##name##_handle() { name##_.reset(); }                                                              \
  Type& impl_##name() const {                                                                                      \
    if (name##_ == nullptr) throw heddle::Error("call create_" #name "_handle on this handle before you use it."); \
    return *name##_;                                                                                               \
  }

template <class Offset, class Ordinal, class Scalar, class ExecutionSpace, class TemporaryMemorySpace,
          class PersistentMemorySpace>
class KokkosKernelsHandle {
 public:
  using HandleExecSpace = ExecutionSpace;
  using HandleTempMemorySpace = TemporaryMemorySpace;
  using HandlePersistentMemorySpace = PersistentMemorySpace;
  using size_type = std::remove_const_t<Offset>;
  using const_size_type = const Offset;
  using nnz_lno_t = std::remove_const_t<Ordinal>;
  using const_nnz_lno_t = const Ordinal;
  using nnz_scalar_t = std::remove_const_t<Scalar>;
  using const_nnz_scalar_t = const Scalar;

  /// The pattern of a product or of a sum.
  struct PatternHandle {
    heddle::View<const nnz_lno_t*, ExecutionSpace> columns;
    bool has_pattern = false;

    size_type get_c_nnz() const { return static_cast<size_type>(columns.size()); }
    bool is_symbolic_called() const { return has_pattern; }
  };
  /// Colours count from 1.
  struct ColoringHandle {
    using color_t = nnz_lno_t;
    using color_view_t = heddle::View<color_t*, heddle::Device<ExecutionSpace, PersistentMemorySpace>>;

    color_view_t colors;
    nnz_lno_t count = 0;

    color_view_t get_vertex_colors() const { return colors; }
    nnz_lno_t get_num_colors() const { return count; }
  };
  struct TriangleHandle {
    heddle::Index rows;
    bool is_lower;
    heddle::sparse::lowered::Levels<ExecutionSpace> levels = {};
    bool has_levels = false;

    size_type get_nrows() const { return static_cast<size_type>(rows); }
    size_type get_num_levels() const { return static_cast<size_type>(levels.count()); }
    bool is_lower_tri() const { return is_lower; }
    bool is_upper_tri() const { return !is_lower; }
    bool is_symbolic_complete() const { return has_levels; }
    void reset_chain_threshold(int /*rows*/) {}
  };
  using SPGEMMHandleType = PatternHandle;
  using SPADDHandleType = PatternHandle;
  using GraphColoringHandleType = ColoringHandle;
  using GraphColorDistance2HandleType = ColoringHandle;
  using SPTRSVHandleType = TriangleHandle;

  void create_spgemm_handle(KokkosSparse::SPGEMMAlgorithm /*choice*/ = {}) {
    spgemm_ = std::make_shared<PatternHandle>();
  }
  void create_spadd_handle(bool /*is_sorted*/ = false, bool /*is_merged*/ = false) {
    spadd_ = std::make_shared<PatternHandle>();
  }
  void create_graph_coloring_handle(KokkosGraph::ColoringAlgorithm /*choice*/ = {}) {
    graph_coloring_ = std::make_shared<ColoringHandle>();
  }
  void create_distance2_graph_coloring_handle(KokkosGraph::GraphColoringAlgorithmDistance2 /*choice*/ = {}) {
    distance2_graph_coloring_ = std::make_shared<ColoringHandle>();
  }
  void create_sptrsv_handle(KokkosSparse::Experimental::SPTRSVAlgorithm /*choice*/, size_type rows, bool is_lower) {
    sptrsv_ = std::make_shared<TriangleHandle>(TriangleHandle{static_cast<heddle::Index>(rows), is_lower});
  }
  HEDDLE_SUB_HANDLE(spgemm, PatternHandle)
  HEDDLE_SUB_HANDLE(spadd, PatternHandle)
  HEDDLE_SUB_HANDLE(graph_coloring, ColoringHandle)
  HEDDLE_SUB_HANDLE(distance2_graph_coloring, ColoringHandle)
  HEDDLE_SUB_HANDLE(sptrsv, TriangleHandle)

  // Hints.
  void set_team_work_size(int /*rows*/) {}
  void set_dynamic_scheduling(bool /*is_dynamic*/) {}
  void set_shmem_size(std::size_t /*bytes*/) {}
  void set_suggested_team_size(int /*threads*/) {}
  void set_suggested_vector_size(int /*lanes*/) {}
  void set_verbose(bool /*is_verbose*/) {}

 private:
  std::shared_ptr<PatternHandle> spgemm_, spadd_;
  std::shared_ptr<ColoringHandle> graph_coloring_, distance2_graph_coloring_;
  std::shared_ptr<TriangleHandle> sptrsv_;
};

#undef HEDDLE_SUB_HANDLE

}  // namespace KokkosKernels::Experimental

namespace heddle::kokkos_kernels {

/// Three views as a matrix of Heddle's own.
template <class Queue, class Offsets, class Indices, class Values>
auto matrix_of(Index rows, Index columns, const Offsets& offsets, const Indices& indices, const Values& values) {
  return sparse::CsrMatrix<typename Values::value_type, Queue, typename Offsets::non_const_value_type,
                           typename Indices::non_const_value_type>(sparse::unchecked, rows, columns, offsets, indices,
                                                                   values);
}

/// The same for a graph, whose entries stand in for values.
template <class Queue, class Offsets, class Indices>
auto graph_of(Index rows, Index columns, const Offsets& offsets, const Indices& indices) {
  return kokkos_kernels::matrix_of<Queue>(rows, columns, offsets, indices, typename Indices::const_type(indices));
}

}  // namespace heddle::kokkos_kernels
