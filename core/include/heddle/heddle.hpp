// All of Heddle's core, with the back ends that this build enables.
#pragma once
#include <heddle/atomic/atomic.hpp>
#include <heddle/backends.hpp>
#include <heddle/base/math.hpp>
#include <heddle/base/runtime.hpp>
#include <heddle/base/timer.hpp>
#include <heddle/parallel/for.hpp>
#include <heddle/parallel/nested.hpp>
#include <heddle/parallel/reduce.hpp>
#include <heddle/parallel/scan.hpp>
#include <heddle/space/partition.hpp>
#include <heddle/view/deep_copy.hpp>
#include <heddle/view/layout_tiled.hpp>
#include <heddle/view/mirror.hpp>
#include <heddle/view/subview.hpp>
