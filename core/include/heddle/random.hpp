#pragma once
#include <heddle/core.hpp>

#include <heddle/algorithms/random.hpp>
