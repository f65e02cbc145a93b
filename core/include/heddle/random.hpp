#pragma once
#include <heddle/core.hpp>

#include <heddle/algorithms/fill_random.hpp>
