#pragma once
#include <heddle/core.hpp>

#include <heddle/algorithms/bin_sort.hpp>
#include <heddle/algorithms/sort.hpp>
