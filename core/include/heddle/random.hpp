#pragma once
#include <heddle/core.hpp>

#include <heddle/random/fill_random.hpp>
