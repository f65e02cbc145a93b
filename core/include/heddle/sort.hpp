#pragma once
#include <heddle/core.hpp>

#include <heddle/sort/bin_sort.hpp>
#include <heddle/sort/nested_sort.hpp>
#include <heddle/sort/stable_sort.hpp>
