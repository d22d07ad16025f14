/// @file
/// GOSPEL: which networks on the same nodes explain one another.
#pragma once

#include <nonet/gospel/compare.hpp>
#include <nonet/gospel/describe_kernels.hpp>
#include <nonet/gospel/infer.hpp>
#include <nonet/gospel/options.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/gospel/score_nodes.hpp>
#include <nonet/gospel/simulate.hpp>
#include <nonet/gospel/simulate_lineage.hpp>
#include <nonet/gospel/study.hpp>
