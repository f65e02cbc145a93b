// The sparse routines' errors.
#include <heddle/sparse.hpp>

#include <cinttypes>

namespace heddle::sparse {

using heddle::detail::fail;

void lowered::require_square(const char* routine, Index rows, Index columns) {
  if (rows != columns) fail("%s: the matrix is %" PRId64 " x %" PRId64 ", and must be square.", routine, rows, columns);
}

void lowered::fail_missing_diagonal(const char* routine, Index row) {
  fail("%s: row %" PRId64 ", counted from 0, has no entry on the diagonal, which makes it zero.", routine, row);
}

void lowered::fail_diagonal(const char* routine, Index row) {
  fail("%s: the diagonal in row %" PRId64 ", counted from 0, is zero or not finite, so it cannot be divided by.",
       routine, row);
}

void lowered::fail_too_many(Index entries, Index columns) {
  fail("sparse: %" PRId64 " entries in %" PRId64
       " columns are too many for this matrix's types. Give it 64-bit offsets or indices.",
       entries, columns);
}

void detail::fail_shapes(const char* routine, Shape a, Shape b) {
  fail("sparse::%s: the shapes do not fit. %s is %" PRId64 " x %" PRId64 ", and %s is %" PRId64 " x %" PRId64 ".",
       routine, a.role, a.rows, a.columns, b.role, b.rows, b.columns);
}

void detail::fail_missing_entry(const char* routine, const char* label, Index row) {
  fail("sparse::%s: row %" PRId64
       " of the result (\"%s\") lacks an entry that the operands make, or is not sorted. If their "
       "patterns have changed, make a new result.",
       routine, row, label);
}

void detail::fail_node(const char* label, Index element, Index node, Index nodes) {
  fail("sparse: element %" PRId64 " of view \"%s\" has node %" PRId64 ", and the mesh has %" PRId64
       " nodes, counted from 0.",
       element, label, node, nodes);
}

void detail::fail_unknowns(Index nodes, Index unknowns_per_node) {
  fail("sparse: a mesh cannot have %" PRId64 " nodes with %" PRId64 " unknowns each.", nodes, unknowns_per_node);
}

void detail::fail_element_entry(Index row, Index column) {
  fail("sparse::add_element: the matrix has no entry at (%" PRId64 ", %" PRId64 "), or that row is not sorted.", row,
       column);
}

}  // namespace heddle::sparse
