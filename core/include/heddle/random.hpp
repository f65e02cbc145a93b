#pragma once
#include <heddle/heddle.hpp>

#include <heddle/algorithms/random.hpp>
