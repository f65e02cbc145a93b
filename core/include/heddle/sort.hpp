#pragma once
#include <heddle/heddle.hpp>

#include <heddle/algorithms/bin_sort.hpp>
#include <heddle/algorithms/sort.hpp>
