// Dense linear algebra on many small matrices: one at a time inside a kernel, or a whole batch from the host.
#pragma once
#include <heddle/batched/factorisations.hpp>
#include <heddle/batched/products.hpp>
#include <heddle/batched/whole_batch.hpp>
